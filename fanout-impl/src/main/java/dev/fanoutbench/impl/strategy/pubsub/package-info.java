/** The strategies {@code pubsub} and {@code pubsub-sharded}. */
@NullMarked
package dev.fanoutbench.impl.strategy.pubsub;

import org.jspecify.annotations.NullMarked;
