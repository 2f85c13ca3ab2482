/** Internal. The processes of a run of jobs, and the evidence that they leave. */
@NullMarked
package dev.fanoutbench.testbed.jobs;

import org.jspecify.annotations.NullMarked;
