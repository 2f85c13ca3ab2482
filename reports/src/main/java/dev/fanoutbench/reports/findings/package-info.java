/** Internal. Turns each kind of result into a page: its verdict, tables and charts. */
@NullMarked
package dev.fanoutbench.reports.findings;

import org.jspecify.annotations.NullMarked;
