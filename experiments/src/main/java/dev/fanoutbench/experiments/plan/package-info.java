/** Projects short runs of a scaled-down population to the full size of a product. */
@NullMarked
package dev.fanoutbench.experiments.plan;

import org.jspecify.annotations.NullMarked;
