/** Assembles the page of each kind of result from tables and charts. */
@NullMarked
package dev.fanoutbench.reports.page;

import org.jspecify.annotations.NullMarked;
