package dev.fanoutbench.testbed.payload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.reports.files.ResultJson;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class MarkerTest {
  private static long find(Marker marker, String text) {
    return marker.find(text.getBytes(UTF_8), 0, text.getBytes(UTF_8).length);
  }

  @Property(seed = "7", tries = 200)
  void isFoundHoweverOftenThePayloadIsEscaped(
      @ForAll int run,
      @ForAll @IntRange(max = 99_999) int track,
      @ForAll @IntRange(max = 20_000_000) int sequence,
      @ForAll @IntRange(min = 32, max = 500) int bytes)
      throws Exception {
    Marker marker = new Marker(run, bytes);
    String payload = marker.payload(track, sequence);
    long identity =
        find(
            marker,
            ResultJson.MAPPER.writeValueAsString(
                List.of("Zq", ResultJson.MAPPER.writeValueAsString(payload))));

    assertThat(payload).hasSize(bytes);
    assertThat(ResultJson.MAPPER.readTree(payload).isObject()).isTrue();
    assertThat(List.of(Marker.track(identity), Marker.sequence(identity)))
        .containsExactly(track, sequence);
    assertThat(Marker.isProbe(identity)).isFalse();
  }

  @Test
  void aMarkerFromAnotherRunIsIgnored() {
    assertThat(find(new Marker(1, 32), new Marker(2, 32).payload(0, 0))).isEqualTo(Marker.NONE);
  }
}
