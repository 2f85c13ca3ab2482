package dev.fanoutbench.impl.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.process.NodeCommand;
import dev.fanoutbench.infra.testing.DocPages;
import dev.fanoutbench.support.command.CommandLines;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The docs cover the node's flags. */
class DocsTest {
  @Test
  void everyFlagIsDocumented() throws Exception {
    List<String> flags =
        CommandLines.of(new NodeCommand()).getCommandSpec().options().stream()
            .map(option -> "`" + option.longestName())
            .toList();

    assertThat(flags).contains("`--strategy");
    assertThat(DocPages.page("node.md")).contains(flags);
  }
}
