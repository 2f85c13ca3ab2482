/**
 * Internal. The strategies: how messages cross Redis. Each is a way to write and a {@code Source}
 * that reads, written once for both drivers.
 */
@NullMarked
package dev.fanoutbench.impl.strategy;

import org.jspecify.annotations.NullMarked;
