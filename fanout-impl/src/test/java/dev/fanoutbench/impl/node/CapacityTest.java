package dev.fanoutbench.impl.node;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CapacityTest {
  /** What the JVM reports for {@code -Xmx256m} with the parallel collector, the least of all. */
  private static final long SMALLEST_256_MB = 228 << 20;

  @Test
  void theDocumentedHeapAndDescriptorLimitHoldTenThousandClientsAndRooms() {
    Capacity capacity = Capacity.forHeap(SMALLEST_256_MB).withinDescriptors(10_500 - 150);

    assertThat(capacity.clients()).isGreaterThanOrEqualTo(10_000);
    assertThat(capacity.rooms()).isGreaterThanOrEqualTo(10_000);
  }

  @Test
  void fewDescriptorsLeaveSomeForRefusalsAndSomeForRedis() {
    Capacity capacity = Capacity.DEFAULT.withClients(1_000_000).withinDescriptors(1000);

    assertThat(capacity.clients()).isEqualTo(680);
    assertThat(capacity.connections()).isEqualTo(744);
  }
}
