<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.queryarena</groupId>
    <artifactId>queryarena</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>queryarena-commands</artifactId>
  <description>What every command shares: options, output, progress and exit status</description>

  <dependencies>
    <dependency>
      <groupId>dev.queryarena</groupId>
      <artifactId>queryarena-datasets</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.queryarena</groupId>
      <artifactId>queryarena-reports</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>me.tongfei</groupId>
      <artifactId>progressbar</artifactId>
    </dependency>
  </dependencies>
</project>
