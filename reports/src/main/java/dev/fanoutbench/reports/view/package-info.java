/** The parts of a page as plain values, independent of the output format. */
@NullMarked
package dev.fanoutbench.reports.view;

import org.jspecify.annotations.NullMarked;
