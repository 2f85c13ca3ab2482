package dev.fanoutbench.chaos.file;

/** The version of scenario and target files. One that does not state it has the first. */
public final class FileFormat {
  public static final String KEY = "format";
  public static final int LATEST = 1;

  private FileFormat() {}

  /** Comes before all other checks, whose errors would mislead about a newer file. */
  public static void check(Item root) {
    root.find(KEY)
        .ifPresent(
            item -> {
              int format = Forms.count(1, Integer.MAX_VALUE).read(KEY, item);
              if (format > LATEST) {
                throw item.error(
                    "the file has format " + format + ", which needs a newer fanout-bench");
              }
            });
  }
}
