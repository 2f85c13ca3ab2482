package dev.fanoutbench.chaos.config;

/** The format version of scenario and target files. A file without the key has version 1. */
public final class FormatVersion {
  public static final String KEY = "format";
  public static final int LATEST = 1;

  private FormatVersion() {}

  /** Rejects a newer format. Call it first: other errors about such a file would mislead. */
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
