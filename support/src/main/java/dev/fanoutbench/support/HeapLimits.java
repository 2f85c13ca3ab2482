package dev.fanoutbench.support;

/** Limits that follow from the size of this JVM's heap. */
public final class HeapLimits {
  /** The largest message that is read from Redis. Decoding and encoding one takes five copies. */
  public static final int MAX_MESSAGE_BYTES = shareOfHeap(15, 2 << 20, 512 << 20);

  private HeapLimits() {}

  /** Returns the maximum heap size divided by {@code parts}, clamped to a range. */
  public static int shareOfHeap(int parts, int minBytes, int maxBytes) {
    return (int) Math.max(minBytes, Math.min(maxBytes, Runtime.getRuntime().maxMemory() / parts));
  }
}
