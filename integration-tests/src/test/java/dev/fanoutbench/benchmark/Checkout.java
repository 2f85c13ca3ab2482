package dev.fanoutbench.benchmark;

import java.nio.file.Path;

/** Files of the project, for measurements that use it as a user would. */
final class Checkout {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  static final String LAUNCHER = ROOT.resolve("fanout-bench").toString();

  private Checkout() {}
}
