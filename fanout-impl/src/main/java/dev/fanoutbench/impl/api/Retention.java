package dev.fanoutbench.impl.api;

import java.time.Duration;

/** How much of a room's past its stream keeps. Redis trims on each publish, in whole blocks. */
public sealed interface Retention {
  /** At least this many entries: {@code MAXLEN ~}. */
  record ByLength(long entries) implements Retention {
    public ByLength {
      if (entries < 1) {
        throw new IllegalArgumentException("maxlen must be at least 1");
      }
    }
  }

  /** At least the entries of this age, by the publisher's clock: {@code MINID ~}. */
  record ByAge(Duration age) implements Retention {
    public ByAge {
      if (age.toMillis() < 1) {
        throw new IllegalArgumentException("max-age must be at least 1ms");
      }
    }
  }
}
