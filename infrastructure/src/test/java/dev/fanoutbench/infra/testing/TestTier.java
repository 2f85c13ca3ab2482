package dev.fanoutbench.infra.testing;

/** Tells a test which tier of the build runs it. */
public final class TestTier {
  /** True under {@code -Plong}, which runs every case and also checks how fast things happen. */
  public static final boolean LONG = Boolean.getBoolean("tests.long");

  private TestTier() {}
}
