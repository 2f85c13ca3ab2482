/** The commands of {@code fanout-bench}. */
@NullMarked
package dev.fanoutbench.cli;

import org.jspecify.annotations.NullMarked;
