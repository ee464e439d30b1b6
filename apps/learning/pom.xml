<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.queryarena</groupId>
    <artifactId>queryarena</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>queryarena-learning</artifactId>
  <description>Deep reinforcement learning for join ordering</description>

  <properties>
    <!-- A second JVM would unpack and load PyTorch again. -->
    <forkCount>1</forkCount>
    <djl.version>0.36.0</djl.version>
    <pytorch.version>2.7.1</pytorch.version>
    <pytorch.platform>linux-x86_64</pytorch.platform>
    <pytorch.build>cpu</pytorch.build>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.queryarena</groupId>
      <artifactId>queryarena-benchmarks</artifactId>
    </dependency>
    <dependency>
      <groupId>ai.djl.pytorch</groupId>
      <artifactId>pytorch-engine</artifactId>
      <version>${djl.version}</version>
    </dependency>
    <!-- With these two on the class path, DJL has nothing to download when it starts. -->
    <dependency>
      <groupId>ai.djl.pytorch</groupId>
      <artifactId>pytorch-jni</artifactId>
      <version>${pytorch.version}-${djl.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>ai.djl.pytorch</groupId>
      <artifactId>pytorch-native-${pytorch.build}</artifactId>
      <version>${pytorch.version}</version>
      <classifier>${pytorch.platform}</classifier>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>com.google.auto.service</groupId>
      <artifactId>auto-service-annotations</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.queryarena</groupId>
      <artifactId>queryarena-test-support</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>com.google.auto.service</groupId>
              <artifactId>auto-service</artifactId>
              <version>${auto-service.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <!-- PyTorch has no build for Intel Macs. -->
  <profiles>
    <profile>
      <id>linux-arm</id>
      <activation>
        <os>
          <name>linux</name>
          <arch>aarch64</arch>
        </os>
      </activation>
      <properties>
        <pytorch.platform>linux-aarch64</pytorch.platform>
        <pytorch.build>cpu-precxx11</pytorch.build>
      </properties>
    </profile>
    <profile>
      <id>mac-arm</id>
      <activation>
        <os>
          <family>mac</family>
          <arch>aarch64</arch>
        </os>
      </activation>
      <properties>
        <pytorch.platform>osx-aarch64</pytorch.platform>
      </properties>
    </profile>
  </profiles>
</project>
