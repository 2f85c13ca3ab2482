/** The socket layer on Java-WebSocket. */
@NullMarked
package dev.fanoutbench.impl.socket.javawebsocket;

import org.jspecify.annotations.NullMarked;
