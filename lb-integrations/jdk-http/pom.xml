<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.evenkeel</groupId>
    <artifactId>lb-integrations</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>lb-jdk-http</artifactId>
  <name>Evenkeel for the JDK</name>
  <description>A balanced java.net.http.HttpClient, and probes and discovery that need only the JDK.</description>

  <properties>
    <module.name>io.evenkeel.jdk</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.evenkeel</groupId>
      <artifactId>lb-core</artifactId>
    </dependency>
  </dependencies>
</project>
