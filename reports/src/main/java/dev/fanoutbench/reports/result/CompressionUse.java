package dev.fanoutbench.reports.result;

/**
 * How often the server agreed to compress.
 *
 * @param offered the subscribers' connections that offered compression
 * @param negotiated those on which the server agreed to it
 */
public record CompressionUse(long offered, long negotiated) {
  public static final CompressionUse NONE = new CompressionUse(0, 0);

  public CompressionUse plus(CompressionUse other) {
    return new CompressionUse(offered + other.offered, negotiated + other.negotiated);
  }
}
