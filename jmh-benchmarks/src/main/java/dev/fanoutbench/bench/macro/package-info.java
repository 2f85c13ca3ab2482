/**
 * Benchmarks of whole processes, which do not use JMH. Each public class is one, and runs with
 * {@code mvn -q compile -pl jmh-benchmarks -am -Dbenchmark=NAME}.
 */
@NullMarked
package dev.fanoutbench.bench.macro;

import org.jspecify.annotations.NullMarked;
