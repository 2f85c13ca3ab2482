package dev.fanoutbench.infra.network;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressRewriterTest {
  private static void assertRewrites(String reply, String expected) {
    for (int split = 0; split <= reply.length(); split++) {
      AddressRewriter rewriter = new AddressRewriter(Map.of(20001, 30001, 20002, 30002));
      String passed =
          rewriter.rewrite(reply.substring(0, split)) + rewriter.rewrite(reply.substring(split));
      assertThat(passed).as("split at %d", split).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-MOVED 20002 127.0.0.1:PORT\r\n",
        "*3\r\n$9\r\n127.0.0.1\r\n:PORT\r\n$2\r\nid\r\n",
        "*2\r\n$9\r\n127.0.0.1\r\n$5\r\nPORT\r\n",
        "$4\r\nport\r\n:PORT\r\n$4\r\nport\r\n$5\r\nPORT\r\n",
        "$38\r\nfanout 127.0.0.1 PORT 127.0.0.1 PORT\r\n",
        "$34\r\nid 127.0.0.1:PORT@20002 master -\r\n"
      })
  void anAnnouncedPortIsReplacedWhereverAReadEnds(String reply) {
    assertRewrites(reply.replace("PORT", "20001"), reply.replace("PORT", "30001"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ":20001\r\n",
        "$5\r\n20001\r\n",
        "$15\r\n1766678420001-0\r\n",
        "+127.0.0.1:20003\r\n"
      })
  void otherNumbersPassUnchanged(String reply) {
    assertRewrites(reply, reply);
  }
}
