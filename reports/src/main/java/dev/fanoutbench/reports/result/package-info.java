/**
 * The records of {@code result.json} and {@code jmh.json}. Their component names are a file format.
 */
@NullMarked
package dev.fanoutbench.reports.result;

import org.jspecify.annotations.NullMarked;
