/** Internal. Intervals on ratios, with the run as the unit. */
@NullMarked
package dev.fanoutbench.reports.stats;

import org.jspecify.annotations.NullMarked;
