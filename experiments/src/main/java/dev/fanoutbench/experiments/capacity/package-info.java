/** Searches for the highest rate that a variant holds. */
@NullMarked
package dev.fanoutbench.experiments.capacity;

import org.jspecify.annotations.NullMarked;
