/** Internal. A result folder, written and read back. */
@NullMarked
package dev.fanoutbench.reports.files;

import org.jspecify.annotations.NullMarked;
