<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of other libraries would come with it. -->
  <groupId>io.evenkeel</groupId>
  <artifactId>lb-bom</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <name>Evenkeel bill of materials</name>
  <description>One version for all of Evenkeel's artifacts.</description>

  <dependencyManagement>
    <dependencies>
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
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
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
        <!-- Without it, "mvn spotless:apply" in the root would stop at this module. -->
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
    </pluginManagement>
  </build>
</project>
