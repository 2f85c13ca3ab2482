/** Samples the machine, the nodes and Redis during a run. */
@NullMarked
package dev.fanoutbench.testbed.monitor;

import org.jspecify.annotations.NullMarked;
