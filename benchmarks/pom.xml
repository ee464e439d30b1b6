<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.queryarena</groupId>
    <artifactId>queryarena</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>queryarena-benchmarks</artifactId>
  <description>Replay and the JMH suites: the main job</description>

  <properties>
    <exec.skip>false</exec.skip>
    <!-- The arguments of `mvn -pl benchmarks exec -Dargs="..."`. -->
    <args/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.queryarena</groupId>
      <artifactId>queryarena-agents</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.queryarena</groupId>
      <artifactId>queryarena-commands</artifactId>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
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
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>${jmh.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <configuration>
          <!-- A JVM of its own, since JMH's forks take their class path from it. The plugin would log
               a stack trace when it fails, so .mvn/jvm.config turns the plugin's log off. -->
          <executable>bash</executable>
          <commandlineArgs>.mvn/bench "${java.home}/bin/java" %classpath ${args}</commandlineArgs>
          <workingDirectory>${maven.multiModuleProjectDirectory}</workingDirectory>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
