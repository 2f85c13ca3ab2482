/** The expectations of a scenario: bounds on the metrics of a run. */
@NullMarked
package dev.fanoutbench.chaos.expect;

import org.jspecify.annotations.NullMarked;
