# The image for the pods of docs/shards.md.
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN mvn -B -q -Dunchecked -Dmaven.test.skip -pl cli -am package \
  && mkdir /release \
  && tar -xzf cli/target/fanout-bench-*.tar.gz -C /release --strip-components=1

FROM eclipse-temurin:17-jre
COPY --from=build /release /opt/fanout-bench
USER 10001:10001
WORKDIR /tmp
ENTRYPOINT ["/opt/fanout-bench/bin/fanout-bench"]
