/** The workers and the producer of a run of jobs. */
@NullMarked
package dev.fanoutbench.testbed.jobs;

import org.jspecify.annotations.NullMarked;
