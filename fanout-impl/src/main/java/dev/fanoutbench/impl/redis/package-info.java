/**
 * Internal. Commands, replies and connections. Routing, timeouts and reconnection are written once,
 * here, so that both drivers behave alike and neither repeats a command by itself.
 */
@NullMarked
package dev.fanoutbench.impl.redis;

import org.jspecify.annotations.NullMarked;
