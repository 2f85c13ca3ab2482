/**
 * Internal. The tuned socket layer: Netty on native transport, a loop per core, shared direct
 * buffers.
 */
@NullMarked
package dev.fanoutbench.impl.socket.netty;

import org.jspecify.annotations.NullMarked;
