<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.fanoutbench</groupId>
    <artifactId>fanout-bench</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>loadgen</artifactId>
  <description>The load generator: clients, publishers and the shards that share them.</description>

  <dependencies>
    <dependency>
      <groupId>dev.fanoutbench</groupId>
      <artifactId>testbed</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.auth0</groupId>
      <artifactId>java-jwt</artifactId>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
