/** Internal. What the harness reads off the machine, the processes and Redis, beside the load. */
@NullMarked
package dev.fanoutbench.testbed.watch;

import org.jspecify.annotations.NullMarked;
