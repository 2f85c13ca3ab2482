/** Decides whether a candidate has regressed against its baseline. */
@NullMarked
package dev.fanoutbench.reports.gate;

import org.jspecify.annotations.NullMarked;
