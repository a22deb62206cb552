<?xml version="1.0" encoding="UTF-8"?>
<!-- Makes a jar of one module as it was at a git revision, for japicmp. The root pom.xml runs this.
     The revision is compiled under target/ and never installed. -->
<project name="api-baseline" default="jar" xmlns:if="ant:if">
  <dirname property="here" file="${ant.file.api-baseline}"/>
  <property name="root" location="${here}/.."/>
  <property name="tree" location="${root}/target/api-baseline/${commit}"/>
  <property name="path" location="${folder}" basedir="${root}" relative="true"/>
  <available property="unpacked" file="${tree}/unpacked"/>
  <available property="compiled" file="${tree}/${module}.compiled"/>

  <target name="unpack" unless="unpacked">
    <delete dir="${tree}"/>
    <mkdir dir="${tree}"/>
    <exec executable="git" dir="${root}" failonerror="true">
      <arg value="archive"/>
      <arg value="--output=${tree}/source.zip"/>
      <arg value="${commit}"/>
    </exec>
    <unzip src="${tree}/source.zip" dest="${tree}"/>
    <touch file="${tree}/unpacked"/>
  </target>

  <target name="compile" depends="unpack" unless="compiled">
    <condition property="mvn" value="mvn.cmd" else="mvn">
      <os family="windows"/>
    </condition>
    <exec executable="${maven}/bin/${mvn}" dir="${tree}" failonerror="true">
      <arg line="--batch-mode --quiet --projects :${module} --also-make compile"/>
      <arg value="--offline" if:true="${offline}"/>
      <arg value="-Dmaven.repo.local=${repository}"/>
      <!-- A later JDK may warn of code that can no longer be changed. -->
      <arg value="-Dmaven.compiler.failOnWarning=false"/>
    </exec>
    <touch file="${tree}/${module}.compiled"/>
  </target>

  <target name="jar" depends="compile">
    <echo level="info" message="Comparing the API of ${module} with ${commit}."/>
    <jar destfile="${jar}" basedir="${tree}/${path}/target/classes"/>
  </target>
</project>
