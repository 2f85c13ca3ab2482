/**
 * One run's load, split over processes. The harness is their conductor: it tells them through Redis
 * when to go on and what the faults do, and merges what they hand in. It starts none of them.
 */
@NullMarked
package dev.fanoutbench.testbed.shard;

import org.jspecify.annotations.NullMarked;
