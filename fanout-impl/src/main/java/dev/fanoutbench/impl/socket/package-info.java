/** Internal. The socket layers, which accept WebSocket connections and hand them to the node. */
@NullMarked
package dev.fanoutbench.impl.socket;

import org.jspecify.annotations.NullMarked;
