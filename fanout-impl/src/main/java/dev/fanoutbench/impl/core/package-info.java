/** Rooms, clients and catching up from a cursor. Knows neither Redis nor a socket library. */
@NullMarked
package dev.fanoutbench.impl.core;

import org.jspecify.annotations.NullMarked;
