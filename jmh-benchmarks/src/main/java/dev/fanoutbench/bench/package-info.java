/** The JMH benchmarks, and their runner. */
@NullMarked
package dev.fanoutbench.bench;

import org.jspecify.annotations.NullMarked;
