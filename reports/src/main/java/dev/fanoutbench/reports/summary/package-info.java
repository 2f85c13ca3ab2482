/** Figures that summarise the runs of one variant. */
@NullMarked
package dev.fanoutbench.reports.summary;

import org.jspecify.annotations.NullMarked;
