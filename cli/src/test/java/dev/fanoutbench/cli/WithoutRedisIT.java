package dev.fanoutbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.infra.process.Executables;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.ScenarioResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Targets that use no Redis, on a machine where none is installed or can be. */
class WithoutRedisIT {
  private static final String RUN =
      "run steady --target server.yaml --nodes 1 --rooms 1 --clients 3 --rate 20 --warmup 0s --duration 500ms --out out";

  @TempDir Path folder;

  @Test
  void aTargetThatDeclaresNoRedisGetsNoneAndReportsNone() throws Exception {
    try (ProgramProcess program = startWithoutRedis("redis: false", RUN)) {
      program.assertExit(0);

      assertThat(program.err() + program.out()).doesNotContain("Redis");
      assertThat(result().runs().get(0).totals().received()).isEqualTo(30);
      assertThat(folder.resolve("out/runs/1-server/node-1.log"))
          .content()
          .contains("REDIS_URL is null");
      assertThat(folder.resolve("out/report.html"))
          .content()
          .contains("node CPU")
          .doesNotContain("Redis CPU", "lost by Redis", "Redis memory", "Redis: ");
    }
  }

  @Test
  void aTargetWithNoSignOfRedisRunsWithANote() throws Exception {
    try (ProgramProcess program = startWithoutRedis("", RUN)) {
      program.assertExit(0);

      assertThat(result().runs().get(0).totals().received()).isEqualTo(30);
      assertThat(result().notes())
          .singleElement()
          .asString()
          .startsWith("No Redis was found, so server runs without one.");
      assertThat(program.err()).contains(result().notes());
    }
  }

  @Test
  void aTargetThatDeclaresRedisDoesNotStartWithoutIt() throws Exception {
    try (ProgramProcess program = startWithoutRedis("redis: true", RUN)) {
      program.assertExit(2);

      assertThat(program.err()).contains("no Redis found");
    }
  }

  @Test
  @Tag("long")
  void shardsGetARedisOfTheirOwnAndTheTargetNone() throws Exception {
    Files.writeString(
        folder.resolve("server.yaml"), RelayServer.targetFile(folder, 0) + "redis: false");
    try (ProgramProcess program = ProgramProcess.start(folder, RUN + " --shards 2")) {
      program.assertExit(0);

      assertThat(result().runs().get(0).totals().received()).isEqualTo(30);
      assertThat(result().runs().get(0).sawRedis()).isFalse();
    }
  }

  private ScenarioResult result() throws IOException {
    return new ResultFolder(folder.resolve("out")).result();
  }

  /** Starts the program with only the tools that it needs on its PATH, and an empty cache. */
  private ProgramProcess startWithoutRedis(String key, String line) throws IOException {
    Files.writeString(folder.resolve("server.yaml"), RelayServer.targetFile(folder, 0) + key);
    Path tools = Files.createDirectory(folder.resolve("tools"));
    for (String tool :
        List.of("sh", "cat", "mkdir", "rm", "sleep", "setsid", "ps", "env", "grep")) {
      Optional<Path> program = Executables.onPath(tool);
      if (program.isPresent()) {
        Path wrapper =
            Files.writeString(
                tools.resolve(tool), "#!/bin/sh\nexec '" + program.get() + "' \"$@\"\n");
        assertThat(wrapper.toFile().setExecutable(true)).isTrue();
      }
    }
    return new ProgramProcess(
        folder,
        "unset REDIS_URL; export PATH=\"$PWD/tools\" XDG_CACHE_HOME=\"$PWD/cache\"",
        line.split(" ", -1));
  }
}
