/** The parts of a WebSocket server that both socket layers share. */
@NullMarked
package dev.fanoutbench.impl.socket;

import org.jspecify.annotations.NullMarked;
