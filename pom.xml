<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.evenkeel</groupId>
  <artifactId>evenkeel</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>

  <name>Evenkeel</name>
  <description>An embeddable load balancer for Java.</description>

  <modules>
    <module>lb-core</module>
    <module>lb-netty</module>
    <module>lb-test-support</module>
    <module>lb-integrations</module>
    <module>lb-examples</module>
  </modules>

  <properties>
    <!-- The git revision whose API must still be there: the last release. -->
    <api.baseline>70dc65eb867cfd7535230118a128be99e085c71d</api.baseline>
    <!-- Whether a checkout without that revision skips the check. If false, the build fails. -->
    <api.optional>true</api.optional>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- The date of every entry in a jar, so that the same source gives the same bytes. -->
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <!-- The last that runs on Java 17. -->
    <google-java-format.version>1.28.0</google-java-format.version>
    <fabric8.version>8.0.0</fabric8.version>
    <grpc.version>1.85.1</grpc.version>
    <!-- Tests end before the optimising compiler would pay, and often wait for a socket. -->
    <test.jvm>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</test.jvm>
    <forkCount>2</forkCount>
    <netty.version>4.2.21.Final</netty.version>
    <!-- Off: ignored futures, since Netty reports failures to the pipeline; named format strings;
         and single addresses, which here are loopback literals and listeners. -->
    <errorprone>-Xplugin:ErrorProne -XepExcludedPaths:.*/target/generated-.* -Xep:FutureReturnValueIgnored:OFF -Xep:InlineFormatString:OFF -Xep:AddressSelection:OFF</errorprone>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.netty</groupId>
        <artifactId>netty-bom</artifactId>
        <version>${netty.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>io.micrometer</groupId>
        <artifactId>micrometer-bom</artifactId>
        <version>1.18.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>6.1.3</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-bom</artifactId>
        <version>2.0.20</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>io.evenkeel</groupId>
        <artifactId>lb-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.evenkeel</groupId>
        <artifactId>lb-netty</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.evenkeel</groupId>
        <artifactId>lb-test-support</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.evenkeel</groupId>
        <artifactId>lb-grpc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.evenkeel</groupId>
        <artifactId>lb-jdk-http</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.evenkeel</groupId>
        <artifactId>lb-kubernetes</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.evenkeel</groupId>
        <artifactId>lb-okhttp</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.evenkeel</groupId>
        <artifactId>lb-spring-cloud</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>com.google.re2j</groupId>
        <artifactId>re2j</artifactId>
        <version>1.9</version>
      </dependency>
      <dependency>
        <groupId>com.nimbusds</groupId>
        <artifactId>nimbus-jose-jwt</artifactId>
        <version>10.11.1</version>
      </dependency>
      <dependency>
        <groupId>com.tngtech.archunit</groupId>
        <artifactId>archunit</artifactId>
        <version>1.5.1</version>
      </dependency>
      <dependency>
        <groupId>org.awaitility</groupId>
        <artifactId>awaitility</artifactId>
        <version>4.4.0</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-source-plugin</artifactId>
          <version>3.4.0</version>
          <executions>
            <execution>
              <goals>
                <goal>jar-no-fork</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-javadoc-plugin</artifactId>
          <version>3.12.0</version>
          <configuration>
            <!-- "missing" would want a tag for every parameter and result. -->
            <doclint>all,-missing</doclint>
            <failOnWarnings>true</failOnWarnings>
            <detectOfflineLinks>false</detectOfflineLinks>
            <locale>en</locale>
            <quiet>true</quiet>
          </configuration>
          <executions>
            <execution>
              <goals>
                <goal>jar</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-site-plugin</artifactId>
          <version>3.22.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-failsafe-plugin</artifactId>
          <version>3.6.1</version>
          <configuration>
            <argLine>${test.jvm}</argLine>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <showWarnings>true</showWarnings>
          <compilerArgs>
            <arg>-Xlint:all,-processing,-serial,-try,-classfile,-requires-automatic,-requires-transitive-automatic</arg>
            <arg>-XDcompilePolicy=simple</arg>
            <arg>--should-stop=ifError=FLOW</arg>
          </compilerArgs>
          <annotationProcessorPaths>
            <!-- 2.42.0 is the last Error Prone that runs on Java 17. -->
            <path>
              <groupId>com.google.errorprone</groupId>
              <artifactId>error_prone_core</artifactId>
              <version>2.42.0</version>
            </path>
            <path>
              <groupId>com.uber.nullaway</groupId>
              <artifactId>nullaway</artifactId>
              <version>0.14.4</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>-Xdoclint:all,-missing</arg>
                <arg>${errorprone} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=io.evenkeel</arg>
              </compilerArgs>
            </configuration>
          </execution>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <useModulePath>false</useModulePath>
              <compilerArgs combine.children="append">
                <arg>${errorprone} -XepDisableWarningsInGeneratedCode -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=io.evenkeel</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <argLine>${test.jvm}</argLine>
          <useModulePath>false</useModulePath>
          <systemPropertyVariables>
            <io.netty.leakDetection.level>paranoid</io.netty.leakDetection.level>
            <!-- Finds LeakCheck, which fails a test class that leaked a buffer. -->
            <junit.jupiter.extensions.autodetection.enabled>true</junit.jupiter.extensions.autodetection.enabled>
            <junit.jupiter.execution.timeout.default>120s</junit.jupiter.execution.timeout.default>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java>
            <googleJavaFormat>
              <version>${google-java-format.version}</version>
            </googleJavaFormat>
          </java>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>check</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>release</id>
      <properties>
        <maven.javadoc.skip>false</maven.javadoc.skip>
      </properties>
    </profile>
    <profile>
      <id>java-25</id>
      <activation>
        <jdk>[25,)</jdk>
      </activation>
      <properties>
        <!-- The first that Spotless accepts there. -->
        <google-java-format.version>1.30.0</google-java-format.version>
      </properties>
    </profile>
    <profile>
      <id>published</id>
      <activation>
        <file>
          <exists>${basedir}/.published</exists>
        </file>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
          </plugin>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <version>3.2.0</version>
            <executions>
              <execution>
                <id>api-baseline</id>
                <phase>verify</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target xmlns:if="ant:if" xmlns:unless="ant:unless">
                    <delete file="${project.build.directory}/api-baseline.jar" quiet="true"/>
                    <exec executable="git" dir="${project.basedir}" failifexecutionfails="false"
                          outputproperty="api.commit" errorproperty="api.git.error"
                          resultproperty="api.git.status">
                      <arg line="rev-parse --verify --quiet"/>
                      <arg value="${api.baseline}^{commit}"/>
                    </exec>
                    <condition property="api.skipped" value="false" else="true">
                      <equals arg1="${api.git.status}" arg2="0"/>
                    </condition>
                    <property name="api.problem" value="git is missing, or cannot find api.baseline '${api.baseline}' in this copy"/>
                    <fail unless:true="${api.optional}" if="${api.skipped}"
                          message="The API check is required, but ${api.problem}. Fetch the full history."/>
                    <echo if:true="${api.skipped}" level="warning"
                          message="The API check is skipped: ${api.problem}."/>
                    <exec executable="git" dir="${project.basedir}" failifexecutionfails="false"
                          errorproperty="api.module.error" resultproperty="api.module.status">
                      <arg line="cat-file -e"/>
                      <arg value="${api.baseline}:./src/main/java"/>
                    </exec>
                    <condition property="api.released" value="true" else="false">
                      <equals arg1="${api.module.status}" arg2="0"/>
                    </condition>
                    <echo unless:true="${api.released}" level="info"
                          message="No release of ${project.artifactId} is at hand to compare with."/>
                    <!-- japicmp needs an old jar, so without one it compares the new jar with itself. -->
                    <copy unless:true="${api.released}" file="${project.build.directory}/${project.build.finalName}.jar"
                          tofile="${project.build.directory}/api-baseline.jar"/>
                    <ant if:true="${api.released}" antfile="${maven.multiModuleProjectDirectory}/.mvn/api-baseline.xml">
                      <property name="commit" value="${api.commit}"/>
                      <property name="module" value="${project.artifactId}"/>
                      <property name="folder" value="${project.basedir}"/>
                      <property name="jar" value="${project.build.directory}/api-baseline.jar"/>
                      <property name="maven" value="${maven.home}"/>
                      <property name="repository" value="${settings.localRepository}"/>
                      <property name="offline" value="${settings.offline}"/>
                    </ant>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.github.siom79.japicmp</groupId>
            <artifactId>japicmp-maven-plugin</artifactId>
            <version>0.27.0</version>
            <configuration>
              <oldVersion>
                <file>
                  <path>${project.build.directory}/api-baseline.jar</path>
                </file>
              </oldVersion>
              <parameter>
                <excludes>
                  <!-- A package pattern also matches every package beneath it. -->
                  <exclude>*.internal</exclude>
                  <!-- Removed because a half-closed connection can hang on that transport. -->
                  <exclude>io.evenkeel.netty.transport.Transport#ioUring()</exclude>
                  <!-- Added to an interface that only the library implements. -->
                  <exclude>io.evenkeel.netty.http.exchange.Exchange#refuse(io.netty.handler.codec.http.HttpResponseStatus,java.lang.String)</exclude>
                  <exclude>io.evenkeel.netty.http.exchange.Exchange#readBody(int,java.util.function.Consumer)</exclude>
                  <exclude>io.evenkeel.netty.http.exchange.Exchange#transformBody(io.evenkeel.netty.http.exchange.BodyTransformer)</exclude>
                  <exclude>io.evenkeel.netty.http.exchange.Exchange#readResponseBody(int,java.util.function.Predicate,java.util.function.BiConsumer)</exclude>
                  <exclude>io.evenkeel.netty.http.exchange.Exchange#transformResponseBody(java.util.function.Function)</exclude>
                  <exclude>io.evenkeel.netty.http.exchange.Exchange#encodeResponseBody(java.util.function.Function)</exclude>
                  <exclude>io.evenkeel.netty.http.exchange.Exchange#onAttempt(java.util.function.Consumer)</exclude>
                  <exclude>io.evenkeel.netty.http.exchange.Exchange#setFallback(io.evenkeel.netty.http.exchange.Filter)</exclude>
                  <exclude>io.evenkeel.netty.http.exchange.Exchange#mirrorTo(io.evenkeel.netty.connection.Backend)</exclude>
                  <exclude>io.evenkeel.netty.http.exchange.Exchange#call(io.evenkeel.netty.connection.Backend,io.netty.handler.codec.http.FullHttpRequest,int)</exclude>
                </excludes>
                <!-- japicmp looks up the old classes' supertypes in the new jar, so without this it
                     stops when an internal interface is renamed. -->
                <ignoreMissingClassesByRegularExpressions>
                  <expression>io\.evenkeel\.(.*\.)?internal\..*</expression>
                </ignoreMissingClassesByRegularExpressions>
                <onlyModified>true</onlyModified>
                <ignoreMissingOldVersion>false</ignoreMissingOldVersion>
                <breakBuildOnBinaryIncompatibleModifications>true</breakBuildOnBinaryIncompatibleModifications>
                <breakBuildOnSourceIncompatibleModifications>true</breakBuildOnSourceIncompatibleModifications>
              </parameter>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>cmp</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
