package dev.fanoutbench.chaos.config;

/** The version of scenario and target files. One that does not state it has the first. */
public final class FormatVersion {
  public static final String KEY = "format";
  public static final int LATEST = 1;

  private FormatVersion() {}

  /** Comes before all other checks, whose errors would mislead about a newer file. */
  public static void check(ConfigNode root) {
    root.find(KEY)
        .ifPresent(
            node -> {
              int format = ValueTypes.count(1, Integer.MAX_VALUE).read(KEY, node);
              if (format > LATEST) {
                throw node.error(
                    "the file has format " + format + ", which needs a newer fanout-bench");
              }
            });
  }
}
