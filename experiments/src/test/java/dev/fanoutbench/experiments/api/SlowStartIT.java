package dev.fanoutbench.experiments.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.process.NodeCommand;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.support.Units;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Test;

/** A server whose start takes longer than the scenario's whole duration. */
class SlowStartIT extends TargetFixture {
  @Test
  void theRunIsLengthenedUntilEveryNodeHasHadItsTurn() throws Exception {
    Path scenario =
        Files.writeString(
            folder.resolve("deploy.yaml"),
            """
        warmup: 0s
        duration: 2s
        load: {clients: 4, rooms: 1, rate: 20}
        faults: [{fault: kill-node, node: each, at: 5%}]
        """);
    String yaml =
        """
        command: %s
        subscribe: ws://127.0.0.1:{port}/rooms/{room}
        protocol: fanout-bench
        quiet: 200ms
        publish: {via: stream}
        """
            .formatted(
                java(NodeCommand.class, "--port={port}", "--strategy=streams", "--driver=jedis")
                    .replaceFirst(
                        "\\[", Matcher.quoteReplacement("[sh, -c, 'sleep 2; exec \"$@\"', sh, ")));

    Measurement measured = run(Scenario.load(scenario), yaml).assertNoLoss();

    ScenarioResult result = new ResultFolder(measured.folder()).result();
    Duration duration = Units.duration(String.valueOf(result.scenario().get("duration")));
    RunResult run = onlyRun(measured);
    assertThat(run.faults())
        .hasSize(2)
        .allMatch(fault -> fault.endMs() < (double) duration.toMillis());
    assertThat(run.totals().owed()).isEqualTo(4 * 20 * duration.toSeconds());
    String sentence = "lengthened from 2s to " + Units.format(duration);
    assertThat(result.notes()).singleElement().asString().contains(sentence);
    assertThat(measured.folder().resolve("report.html")).content().contains(sentence);
  }
}
