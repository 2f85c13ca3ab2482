package dev.fanoutbench.loadgen.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiskSpoolTest {
  @Test
  void readingFailsIfAnEntryCouldNotBeWritten() throws IOException {
    List<byte[]> read = new ArrayList<>();
    try (DiskSpool spool = new DiskSpool("spool-test")) {
      spool.add(() -> new byte[] {1});
      spool.add(
          () -> {
            throw new IllegalStateException("unwritable");
          });
      spool.add(() -> new byte[] {3});

      assertThatIOException()
          .isThrownBy(() -> spool.readBack(read::add))
          .withMessageContainingAll("cannot store the run's history", "unwritable");
    }
    assertThat(read).isEmpty();
  }
}
