package dev.fanoutbench.loadgen.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.management.ThreadMXBean;
import dev.fanoutbench.testbed.payload.Marker;
import java.lang.management.ManagementFactory;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PayloadIntegrityTest {
  /** Where the marker ends in a payload. */
  private static final int BODY_START = 27;

  /** Envelopes that carry the payload as a string. */
  private static final List<UnaryOperator<String>> ENVELOPES =
      List.of(
          text -> text,
          text -> "id: 17\n\n" + text,
          text -> "{\"data\":" + quoted(text) + "}",
          text -> "42[\"m\"," + quoted(text) + ",\"5-0\"]",
          text -> "a[" + quoted("{\"data\":" + quoted(text) + "}") + "]",
          text -> "{\"data\":\"" + text.replace("\"", "\\u0022") + "\"}",
          text -> "{\"data\":\"" + withUnicodeEscapes(text) + "\"}");

  private static String quoted(String text) {
    return TextNode.valueOf(text).toString();
  }

  private static String withUnicodeEscapes(String text) {
    return text.chars()
        .mapToObj(
            c -> Character.isLetterOrDigit(c) ? Character.toString(c) : "\\u%04X".formatted(c))
        .collect(joining());
  }

  private static boolean isAccepted(Marker marker, String frame) {
    byte[] bytes = frame.getBytes(UTF_8);
    int at = marker.indexIn(bytes, 0, bytes.length);
    long identity = marker.find(bytes, 0, bytes.length);
    return identity != Marker.NONE && marker.isIntact(identity, bytes, 0, at, bytes.length);
  }

  @ParameterizedTest
  @ValueSource(ints = {32, 33, 36, 37, 60, 61, 62, 128, 1000})
  void rewrittenJsonIsIntactInEveryEnvelope(int size) {
    Marker marker = new Marker(7, size);
    String payload = marker.payload(3, 41);
    String value = payload.substring(6, size - 2);

    for (String layout :
        List.of(
            "{\"m\":\"%s\"}",
            "{ \"m\" : \"%s\" }",
            "{\r\n\t\"m\": \"%s\"\n}",
            "{\"at\":1,\"m\":\"%s\",\"z\":[]}",
            "[{\"seq\": 4, \"m\": \"%s\"}]")) {
      assertThat(ENVELOPES.stream().map(envelope -> envelope.apply(layout.replace("%s", value))))
          .allMatch(frame -> isAccepted(marker, frame));
    }
    assertThat(
            List.of(
                URLEncoder.encode(payload, UTF_8),
                payload.replace("\"", "&quot;"),
                payload.replace('"', '\''),
                withUnicodeEscapes(quoted(payload))))
        .allMatch(frame -> isAccepted(marker, frame));
  }

  @ParameterizedTest
  @ValueSource(ints = {32, 33, 61, 62, 128})
  void everyTruncationAndEveryChangedAddedOrMissingByteIsCaught(int size) {
    Marker marker = new Marker(7, size);
    String payload = marker.payload(3, 41);

    for (int at = 0; at < size; at++) {
      String head = payload.substring(0, at);
      String tail = payload.substring(at + 1);
      String other = payload.charAt(at) == '1' ? "2" : "1";
      List<String> damaged =
          at == 0
              ? List.of(other + tail, tail)
              : List.of(head, head + other + tail, head + tail, head + "." + payload.substring(at));
      for (UnaryOperator<String> envelope : ENVELOPES) {
        assertThat(damaged.stream().map(envelope)).noneMatch(frame -> isAccepted(marker, frame));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {32, 128})
  void anotherMessagesBodyUnderThisMarkerIsCaught(int size) {
    Marker marker = new Marker(7, size);
    String head = marker.payload(0, 0).substring(0, BODY_START);

    assertThat(IntStream.range(1, 4093).mapToObj(sequence -> marker.payload(0, sequence)))
        .noneMatch(other -> isAccepted(marker, head + other.substring(BODY_START)));
    assertThat(IntStream.range(1, 4093).mapToObj(track -> marker.payload(track, 0)))
        .noneMatch(other -> isAccepted(marker, head + other.substring(BODY_START)));
  }

  @Test
  void theLargestPayloadIsCheckedToItsEnd() {
    int size = 1 << 20;
    Marker marker = new Marker(7, size);
    String payload = marker.payload(0, 0);
    String mixed = payload.substring(0, size - 64) + marker.payload(0, 1).substring(size - 64);

    assertThat(payload).hasSize(size);
    assertThat(isAccepted(marker, quoted(payload))).isTrue();
    assertThat(isAccepted(marker, quoted(mixed))).isFalse();
    assertThat(isAccepted(marker, payload.substring(0, 512) + payload.substring(544))).isFalse();
  }

  @Test
  void checkingAllocatesNothing() {
    Marker marker = new Marker(7, 128);
    byte[] frame = quoted(marker.payload(3, 41)).getBytes(UTF_8);
    long identity = marker.find(frame, 0, frame.length);
    int at = marker.indexIn(frame, 0, frame.length);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int intact = 0;

    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < 200_000; i++) {
      intact += marker.isIntact(identity, frame, 0, at, frame.length) ? 1 : 0;
    }
    long allocated = threads.getCurrentThreadAllocatedBytes() - before;

    assertThat(intact).isEqualTo(200_000);
    assertThat(allocated).as("less than a byte for each frame").isLessThan(200_000);
  }
}
