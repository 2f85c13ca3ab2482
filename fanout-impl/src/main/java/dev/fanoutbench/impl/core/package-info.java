/** Rooms, clients and catching up from a cursor. Independent of Redis and socket libraries. */
@NullMarked
package dev.fanoutbench.impl.core;

import org.jspecify.annotations.NullMarked;
