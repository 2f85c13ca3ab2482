package dev.fanoutbench.loadgen.program;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.testbed.payload.Marker;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LagMeterTest {
  private static final Marker MARKER = new Marker(1, 64);

  private long nowNanos;
  private final LagMeter meter = new LagMeter(MARKER, () -> nowNanos);

  private void pass(String text, long thenMillis) {
    meter.onPassed(ByteBuffer.wrap(text.getBytes(UTF_8)));
    nowNanos += MILLISECONDS.toNanos(thenMillis);
  }

  @ParameterizedTest
  @CsvSource({"100, 0, true, 0", "100, 5, true, 1", "100, 6, false, 1", "10, 4, true, 1"})
  void aFewLateReportsWarnAndManyInvalidate(int samples, int late, boolean valid, int warnings) {
    for (int sequence = 0; sequence < samples; sequence++) {
      pass(MARKER.payload(0, sequence), sequence < late ? 251 : 250);
      meter.onReported(sequence);
    }
    RunWarnings diagnostics = new RunWarnings();

    meter.report(diagnostics);

    assertThat(diagnostics.valid()).isEqualTo(valid);
    assertThat(diagnostics.warnings()).hasSize(warnings);
  }

  @Test
  void silenceIsAStallOnlyWhileMessagesKeepPassing() {
    for (int i = 0; i < 100; i++) {
      pass("a heartbeat", 100);
    }
    for (int i = 0; i < 190; i++) {
      pass(MARKER.payload(0, i), 10);
    }
    assertThat(meter.stall()).isEmpty();

    pass(MARKER.probe(0, Marker.CLOSING_PROBE), 0);
    meter.onEvent();

    assertThat(meter.stall()).isPresent();
  }
}
