/** Builds the timeline of one client's connections and losses. */
@NullMarked
package dev.fanoutbench.reports.timeline;

import org.jspecify.annotations.NullMarked;
