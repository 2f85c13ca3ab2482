/**
 * Internal. The socket layer on Java-WebSocket, with the flow control and limits that the library
 * leaves to its user.
 */
@NullMarked
package dev.fanoutbench.impl.socket.javawebsocket;

import org.jspecify.annotations.NullMarked;
