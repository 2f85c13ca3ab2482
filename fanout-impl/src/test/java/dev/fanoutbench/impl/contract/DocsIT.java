package dev.fanoutbench.impl.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.testing.DocPages;
import dev.fanoutbench.infra.testing.TestRedis;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The library example in the docs works, and the documented metrics match the node's. */
class DocsIT extends NodeFixture {
  @Test
  @Tag("long")
  void theLibraryExampleCompilesServesAClientAndPublishes() throws Exception {
    Path folder = TestRedis.workspace().newFolder("example");
    Path source =
        Files.writeString(folder.resolve("Clock.java"), DocPages.block("node.md", "class Clock"));
    int port = FreePorts.next();
    // Given a source file, the launcher compiles it first.
    List<String> command = new ArrayList<>(NodeProcess.program(128));
    command.set(command.size() - 1, source.toString());
    command.add(Integer.toString(port));
    ChildProcess example =
        TestRedis.workspace()
            .start("example", command, Map.of("REDIS_URL", redis.url()), folder.resolve("log"));
    closing(example::kill);
    example.awaitReady(() -> FreePorts.accepts(port));

    assertThat(join(port, "clock").next()).startsWith("It is ");
  }

  @Test
  void theDocumentedMetricsAreThoseThatTheNodeServes() throws Exception {
    FanoutNode node = start(NodeCombination.of(Strategy.STREAMS).node(redis.url()).adminPort(0));

    assertThat(metricNames(AdminClient.scrape(node.adminPort())))
        .isNotEmpty()
        .hasSameElementsAs(metricNames(DocPages.page("node.md")));
  }

  private static List<String> metricNames(String text) {
    return Pattern.compile("fanout_\\w+").matcher(text).results().map(MatchResult::group).toList();
  }
}
