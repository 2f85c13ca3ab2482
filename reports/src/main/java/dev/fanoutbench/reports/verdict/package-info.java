/** Chooses which variants to recommend, and says what was found in sentences. */
@NullMarked
package dev.fanoutbench.reports.verdict;

import org.jspecify.annotations.NullMarked;
