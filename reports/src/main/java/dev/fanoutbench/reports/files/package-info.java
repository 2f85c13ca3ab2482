/** Reads and writes the files of a result's folder. */
@NullMarked
package dev.fanoutbench.reports.files;

import org.jspecify.annotations.NullMarked;
