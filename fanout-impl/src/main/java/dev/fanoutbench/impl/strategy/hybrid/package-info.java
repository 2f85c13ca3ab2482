/** The strategy {@code hybrid}: a stream with notifications over Pub/Sub. */
@NullMarked
package dev.fanoutbench.impl.strategy.hybrid;

import org.jspecify.annotations.NullMarked;
