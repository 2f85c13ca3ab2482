/** Starts Redis as a single server, under Sentinel, as a cluster or in a container. */
@NullMarked
package dev.fanoutbench.infra.redis;

import org.jspecify.annotations.NullMarked;
