<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.fanoutbench</groupId>
    <artifactId>fanout-bench</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>jmh-benchmarks</artifactId>
  <description>JMH benchmarks, and benchmarks of whole processes.</description>

  <dependencies>
    <dependency>
      <groupId>dev.fanoutbench</groupId>
      <artifactId>loadgen</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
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
    </plugins>
  </build>

  <profiles>
    <!-- mvn -q compile -pl jmh-benchmarks -am -Dbenchmark=ManyRooms -->
    <profile>
      <id>benchmark</id>
      <activation>
        <property>
          <name>benchmark</name>
        </property>
      </activation>
      <properties>
        <strategies/>
        <flags/>
        <servers/>
        <meter/>
        <clients>1000</clients>
        <rooms>1</rooms>
        <each>1</each>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>compile</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <classpathScope>runtime</classpathScope>
                  <arguments>
                    <argument>-Xms512m</argument>
                    <argument>-Xmx512m</argument>
                    <argument>-XX:+UseParallelGC</argument>
                    <argument>-XX:MaxDirectMemorySize=256m</argument>
                    <argument>-Dstrategies=${strategies}</argument>
                    <argument>-Dflags=${flags}</argument>
                    <argument>-Dservers=${servers}</argument>
                    <argument>-Dmeter=${meter}</argument>
                    <argument>-Dclients=${clients}</argument>
                    <argument>-Drooms=${rooms}</argument>
                    <argument>-Deach=${each}</argument>
                    <argument>-classpath</argument>
                    <classpath/>
                    <argument>dev.fanoutbench.bench.macro.${benchmark}</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
