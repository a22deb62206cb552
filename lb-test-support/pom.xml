<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.evenkeel</groupId>
    <artifactId>evenkeel</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>lb-test-support</artifactId>
  <name>Evenkeel test support</name>
  <description>The leak check and the scripted peers of lb-netty's tests, for the tests of other modules. It is never published.</description>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.evenkeel</groupId>
      <artifactId>lb-netty</artifactId>
    </dependency>
  </dependencies>

  <build>
    <!-- A jar of tests that lb-netty attached itself would be published with it. -->
    <resources>
      <resource>
        <directory>../lb-netty/target/test-classes</directory>
        <includes>
          <include>io/evenkeel/netty/testing/**</include>
          <include>META-INF/services/**</include>
        </includes>
      </resource>
    </resources>
  </build>
</project>
