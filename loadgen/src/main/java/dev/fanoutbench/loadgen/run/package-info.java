/** Takes clients and publishers through the phases of a run. */
@NullMarked
package dev.fanoutbench.loadgen.run;

import org.jspecify.annotations.NullMarked;
