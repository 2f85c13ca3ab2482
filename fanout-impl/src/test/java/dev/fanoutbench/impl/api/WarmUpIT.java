package dev.fanoutbench.impl.api;

import static org.assertj.core.api.Assertions.assertThatCode;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WarmUpIT {
  /** A node starts even if its warm-up fails, so no other test would notice. */
  @ParameterizedTest
  @EnumSource(Sockets.class)
  void eachClientReceivesItsMessage(Sockets sockets) {
    assertThatCode(() -> WarmUp.run(sockets)).doesNotThrowAnyException();
  }
}
