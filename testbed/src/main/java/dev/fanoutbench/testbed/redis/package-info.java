/** Internal. The Redis of a run: found, installed, started in some topology, or given by URL. */
@NullMarked
package dev.fanoutbench.testbed.redis;

import org.jspecify.annotations.NullMarked;
