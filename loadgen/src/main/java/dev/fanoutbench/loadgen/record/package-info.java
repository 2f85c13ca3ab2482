/** Stores the clients' histories and latencies during a run, in bounded memory. */
@NullMarked
package dev.fanoutbench.loadgen.record;

import org.jspecify.annotations.NullMarked;
