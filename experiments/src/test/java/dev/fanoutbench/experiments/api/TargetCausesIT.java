package dev.fanoutbench.experiments.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.impl.process.NodeCommand;
import dev.fanoutbench.reports.result.RunResult;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests which cause a target's loss is attributed to. */
class TargetCausesIT extends TargetFixture {
  private String builtInNodeTarget(String rest) throws IOException {
    return "command: %s\nsubscribe: ws://127.0.0.1:{port}/rooms/{room}\n%s"
        .formatted(
            java(NodeCommand.class, "--port={port}", "--strategy=streams", "--driver=jedis"), rest);
  }

  @Test
  @Tag("long")
  void aServerThatIgnoresTheCursorIsBlamedThoughTheEntriesAreTrimmedLater() throws Exception {
    String yaml =
        builtInNodeTarget(
            """
        publish: {via: stream}
        resume: {cursor: '"id":"{cursor}"', query: ignored}
        """);
    // One client stays, so that the room stays open. While a node opens a room, it also skips
    // messages
    // that are due after the handshake, and those are rightly counted as lost while connected.
    Scenario away =
        SMALL
            .with("duration", "5s")
            .with("maxlen", 300)
            .withFault("drop-clients", Map.of("at", "200ms", "for", "300ms", "share", "80%"));

    RunResult run = onlyRun(run(away, yaml));
    assertThat(run.loss().count(LossCause.SEAM)).isPositive().isEqualTo(run.totals().lost());
  }
}
