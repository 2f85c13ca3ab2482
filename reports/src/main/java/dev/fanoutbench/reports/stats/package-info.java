/** The confidence intervals behind gates and comparisons. */
@NullMarked
package dev.fanoutbench.reports.stats;

import org.jspecify.annotations.NullMarked;
