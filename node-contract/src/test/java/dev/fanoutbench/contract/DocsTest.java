package dev.fanoutbench.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.process.Commands;
import dev.fanoutbench.impl.process.NodeCommand;
import dev.fanoutbench.testbed.process.Child;
import dev.fanoutbench.testbed.process.Ports;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** What the docs show works, and what the node offers is in the docs. */
class DocsTest extends NodeFixture {
  @Test
  void theLibraryExampleCompilesServesAClientAndPublishes() throws Exception {
    Path folder = TestRedis.workspace().newFolder("example");
    Path source =
        Files.writeString(folder.resolve("Clock.java"), Docs.block("node.md", "class Clock"));
    int port = Ports.free();
    // Given a source file, the launcher compiles it first.
    List<String> command = new ArrayList<>(NodeProcess.program(128));
    command.set(command.size() - 1, source.toString());
    command.add(Integer.toString(port));
    Child example =
        TestRedis.workspace()
            .start("example", command, Map.of("REDIS_URL", redis.url()), folder.resolve("log"));
    closing(example::kill);
    example.awaitReady(() -> Ports.accepts(port));

    assertThat(join(port, "clock").next()).startsWith("It is ");
  }

  @Test
  void everyFlagIsDocumented() throws Exception {
    List<String> flags =
        Commands.of(new NodeCommand()).getCommandSpec().options().stream()
            .map(option -> "`" + option.longestName())
            .toList();

    assertThat(flags).contains("`--strategy");
    assertThat(Docs.page("node.md")).contains(flags);
  }

  @Test
  void theDocumentedMetricsAreThoseThatTheNodeServes() throws Exception {
    FanoutNode node = start(Combination.of(Strategy.STREAMS).node(redis.url()).adminPort(0));

    assertThat(metricNames(Admin.scrape(node.adminPort())))
        .isNotEmpty()
        .hasSameElementsAs(metricNames(Docs.page("node.md")));
  }

  private static List<String> metricNames(String text) {
    return Pattern.compile("fanout_\\w+").matcher(text).results().map(MatchResult::group).toList();
  }
}
