package dev.fanoutbench.impl.api;

import java.time.Duration;

/** How many past messages a room's stream keeps. Redis trims on each publish, in whole blocks. */
public sealed interface Retention {
  /** Keeps at least this many entries, with {@code MAXLEN ~}. */
  record ByLength(long entries) implements Retention {
    public ByLength {
      if (entries < 1) {
        throw new IllegalArgumentException("maxlen must be at least 1");
      }
    }
  }

  /** Keeps at least the entries up to this age, by the publisher's clock, with {@code MINID ~}. */
  record ByAge(Duration age) implements Retention {
    public ByAge {
      if (age.toMillis() < 1) {
        throw new IllegalArgumentException("max-age must be at least 1ms");
      }
    }
  }
}
