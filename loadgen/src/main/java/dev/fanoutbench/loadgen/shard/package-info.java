/** Splits the load over several processes, which a coordinator directs through Redis. */
@NullMarked
package dev.fanoutbench.loadgen.shard;

import org.jspecify.annotations.NullMarked;
