package dev.fanoutbench.impl.core;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class NodeCapacityTest {
  /** The smallest maximum heap that {@code -Xmx256m} gives, which is the parallel collector's. */
  private static final long SMALLEST_256_MB = 228 << 20;

  @Test
  void theDocumentedHeapAndDescriptorLimitHoldTenThousandClientsAndRooms() {
    NodeCapacity capacity = NodeCapacity.forHeap(SMALLEST_256_MB).withinDescriptors(10_500 - 150);

    assertThat(capacity.clients()).isGreaterThanOrEqualTo(10_000);
    assertThat(capacity.rooms()).isGreaterThanOrEqualTo(10_000);
  }

  @Test
  void fewDescriptorsLeaveSomeForRefusalsAndSomeForRedis() {
    NodeCapacity capacity = NodeCapacity.DEFAULT.withClients(1_000_000).withinDescriptors(1000);

    assertThat(capacity.clients()).isEqualTo(680);
    assertThat(capacity.connections()).isEqualTo(744);
  }
}
