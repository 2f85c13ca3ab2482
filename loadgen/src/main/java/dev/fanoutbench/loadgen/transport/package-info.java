/** The client's side of a WebSocket connection. */
@NullMarked
package dev.fanoutbench.loadgen.transport;

import org.jspecify.annotations.NullMarked;
