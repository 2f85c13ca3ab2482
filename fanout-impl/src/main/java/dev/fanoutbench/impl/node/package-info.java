/**
 * Internal. Rooms, their clients and catch-up. Knows neither Redis nor a socket library: messages
 * come from a {@code Source} and leave through a {@code Socket}.
 */
@NullMarked
package dev.fanoutbench.impl.node;

import org.jspecify.annotations.NullMarked;
