/** Internal. Child processes and temporary files, none of which outlives the harness. */
@NullMarked
package dev.fanoutbench.testbed.process;

import org.jspecify.annotations.NullMarked;
