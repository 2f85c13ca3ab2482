/** Internal. The worker as a process. */
@NullMarked
package dev.fanoutbench.workers.process;

import org.jspecify.annotations.NullMarked;
