package dev.fanoutbench.bench.macro;

import java.nio.file.Path;

/** Paths in the source tree, for benchmarks that run the program as a user would. */
final class ProjectPaths {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  static final String LAUNCHER = ROOT.resolve("fanout-bench").toString();

  private ProjectPaths() {}
}
