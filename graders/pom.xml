<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.queryarena</groupId>
    <artifactId>queryarena</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>queryarena-graders</artifactId>
  <description>Result comparison, counterexample search, proofs, efficiency, style and exact join optima</description>

  <dependencies>
    <dependency>
      <groupId>dev.queryarena</groupId>
      <artifactId>queryarena-env-core</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.aqua</groupId>
      <artifactId>z3-turnkey</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.queryarena</groupId>
      <artifactId>queryarena-test-support</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
