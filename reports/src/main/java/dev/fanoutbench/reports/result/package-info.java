/**
 * Internal. What a comparison found, as values. Their JSON form, in snake case, is {@code
 * result.json}; times in it count from the first scheduled message.
 */
@NullMarked
package dev.fanoutbench.reports.result;

import org.jspecify.annotations.NullMarked;
