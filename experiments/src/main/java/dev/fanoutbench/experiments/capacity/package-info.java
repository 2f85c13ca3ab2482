/** Searches for the highest rate that a variant sustains. */
@NullMarked
package dev.fanoutbench.experiments.capacity;

import org.jspecify.annotations.NullMarked;
