/** Tests of the worker and the stream tools, against real Redis servers and databases. */
@NullMarked
package dev.fanoutbench.jobs;

import org.jspecify.annotations.NullMarked;
