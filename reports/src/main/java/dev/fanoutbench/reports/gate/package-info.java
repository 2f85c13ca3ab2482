/** Internal. Judges a candidate against a baseline, from figures that were measured elsewhere. */
@NullMarked
package dev.fanoutbench.reports.gate;

import org.jspecify.annotations.NullMarked;
