<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.fanoutbench</groupId>
    <artifactId>fanout-bench</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>node-contract</artifactId>
  <description>Black-box tests of the node, against real Redis servers, sockets and processes.</description>

  <dependencies>
    <dependency>
      <groupId>dev.fanoutbench</groupId>
      <artifactId>testbed</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <version>4.53.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
