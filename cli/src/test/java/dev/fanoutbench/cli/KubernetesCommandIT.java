package dev.fanoutbench.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanoutbench.infra.process.Executables;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class KubernetesCommandIT extends PodFixture {
  private static final String RUN = "steady --target chat.yaml --shards 100 --clients 1000000";

  @Test
  void theManifestRefersToSecretsWithoutContainingThem() throws Exception {
    writeTarget(80, "publish: {via: stream}\n");

    List<JsonNode> manifest = manifest(RUN + " --secret chat");

    assertThat(manifest.toString()).doesNotContain("s3cret");
    assertThat(manifest.get(0).at("/data/target.yaml").asText())
        .isEqualTo(Files.readString(folder.resolve("chat.yaml")));
    assertThat(manifest.get(1).findValues("secretKeyRef"))
        .extracting(JsonNode::toString)
        .containsExactly(
            "{\"name\":\"chat\",\"key\":\"REDIS_URL\",\"optional\":false}",
            "{\"name\":\"chat\",\"key\":\"SHARD_REDIS_URL\",\"optional\":true}",
            "{\"name\":\"chat\",\"key\":\"TOKEN\",\"optional\":false}");
  }

  @Test
  void collectNeedsTheVariableThatNamesTheStreams() throws Exception {
    writeTarget(80, "publish: {via: stream, to: '${PREFIX}:{room}'}");

    try (ProgramProcess program =
        ProgramProcess.start(folder, "collect steady --target chat.yaml --shards 2")) {
      program.assertExit(2);

      assertThat(program.err()).contains("PREFIX must be set here");
    }
  }

  @Test
  @Tag("long")
  void aRealApiServerAcceptsTheManifestUnderTheStrictestPolicy() throws Exception {
    assumeTrue(
        Stream.of("etcd", "kube-apiserver", "kubectl")
            .allMatch(name -> Executables.onPath(name).isPresent()));
    writeTarget(80, "");
    String manifest = manifestText(RUN);

    try (KubernetesApiServer cluster = new KubernetesApiServer(folder)) {
      cluster.kubectl(
          "", "label", "namespace", "default", "pod-security.kubernetes.io/warn=restricted");
      String[] apply = {"apply", "--validate=strict", "--warnings-as-errors", "-f", "-"};

      await()
          .atMost(Duration.ofSeconds(30))
          .untilAsserted(
              () ->
                  assertThat(
                          cluster.kubectl(
                              manifest.replace("runAsNonRoot: true", "runAsNonRoot: false"),
                              "create",
                              "--dry-run=server",
                              "-f",
                              "-"))
                      .contains("would violate"));
      assertThat(cluster.kubectl(manifest, apply))
          .isEqualTo("configmap/fanout-steady created\njob.batch/fanout-steady created\n");
      assertThat(
              cluster.kubectl(
                  "",
                  "get",
                  "job",
                  "fanout-steady",
                  "-o",
                  "jsonpath={.spec.completionMode} {.spec.parallelism}"))
          .isEqualTo("Indexed 100");
    }
  }
}
