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

  <artifactId>lb-integrations</artifactId>
  <packaging>pom</packaging>
  <name>Evenkeel integrations</name>
  <description>One small module for each ecosystem. Each needs only lb-core and that ecosystem.</description>

  <modules>
    <module>bom</module>
    <module>grpc</module>
    <module>jdk-http</module>
    <module>kubernetes</module>
    <module>okhttp</module>
    <module>spring-cloud</module>
    <module>contract</module>
  </modules>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>${module.name}</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- These tests start Spring applications, and are too slow for every build. -->
      <id>spring</id>
      <modules>
        <module>eureka-server</module>
        <module>spring-cloud-tests</module>
      </modules>
    </profile>
  </profiles>
</project>
