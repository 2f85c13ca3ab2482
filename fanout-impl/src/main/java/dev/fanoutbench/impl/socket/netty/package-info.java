/** The socket layer on Netty. */
@NullMarked
package dev.fanoutbench.impl.socket.netty;

import org.jspecify.annotations.NullMarked;
