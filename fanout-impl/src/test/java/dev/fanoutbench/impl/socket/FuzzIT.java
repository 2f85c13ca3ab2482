package dev.fanoutbench.impl.socket;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.Jazzer;
import dev.fanoutbench.impl.strategy.CursorFuzzer;
import dev.fanoutbench.infra.testing.TestTier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Runs Jazzer on each target, in a JVM of its own. {@code -Dfuzz.runs} and {@code -Dfuzz.seed} set
 * the length and the seed. A failure leaves its input in the folder that its message names.
 */
@Timeout(value = 1, unit = TimeUnit.DAYS) // The wait below is bounded, by the number of runs.
@Execution(ExecutionMode.CONCURRENT)
class FuzzIT {
  private static final long RUNS = Long.getLong("fuzz.runs", TestTier.LONG ? 10_000 : 2_000);
  private static final long SEED = Long.getLong("fuzz.seed", 1);
  private static final long TIMEOUT_SECONDS = 120 + RUNS / 100;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void whateverAClientSendsOnlyItsValidTextsArePublishedAndAllIsReleased() throws Exception {
    String text = hex("8182 00000000 6869");
    Stream<String> frames =
        Stream.of(
            text + text,
            hex("0181 01020304 e3 8981 00000000 3f 8082 00000000 82ac"),
            hex("81fe007e 00000000") + "x".repeat(126),
            hex("8a80 00000000 8884 00000000 03e8 6f6b") + text);

    fuzz(
        ConnectionFuzzer.class,
        Stream.concat(
                frames.map(bytes -> hex("02 40") + bytes),
                Stream.of(hex("03 40") + ConnectionFuzzer.HANDSHAKE + text))
            .toList());
  }

  @Test
  @Tag("long")
  void aCursorIsValidExactlyIfRedisCouldHaveMadeIt() throws Exception {
    fuzz(CursorFuzzer.class, List.of("1-0", "18446744073709551615-18446744073709551615"));
  }

  private void fuzz(Class<?> target, List<String> seeds) throws Exception {
    Path corpus = Files.createDirectory(folder.resolve("corpus"));
    for (int i = 0; i < seeds.size(); i++) {
      Files.writeString(corpus.resolve("seed-" + i), seeds.get(i), ISO_8859_1);
    }
    Path log = folder.resolve("log");
    Process jazzer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:MaxDirectMemorySize=64m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                Jazzer.class.getName(),
                "--target_class=" + target.getName(),
                "--instrumentation_includes=dev.fanoutbench.**",
                "--custom_hook_includes=dev.fanoutbench.**",
                "-seed=" + SEED,
                "-runs=" + RUNS,
                "-max_len=1024",
                "-timeout=60",
                corpus.toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(jazzer.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS)).as("ended in time").isTrue();
    } finally {
      jazzer.destroyForcibly();
    }

    String output = Files.readString(log, ISO_8859_1);
    assertThat(jazzer.exitValue()).as("Jazzer in %s:%n%s", folder, output).isZero();
    assertThat(output).contains("Done " + RUNS + " runs");
    try (Stream<Path> inputs = Files.list(corpus)) {
      assertThat(inputs).as("inputs that reach new code").hasSizeGreaterThan(seeds.size());
    }
  }

  private static String hex(String digits) {
    return new String(HexFormat.of().parseHex(digits.replace(" ", "")), ISO_8859_1);
  }
}
