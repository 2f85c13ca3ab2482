/** Builds the delivery map, which shows each client's messages over time. */
@NullMarked
package dev.fanoutbench.reports.map;

import org.jspecify.annotations.NullMarked;
