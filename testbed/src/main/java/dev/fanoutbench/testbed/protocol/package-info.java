/** What clients and a server say to each other over a WebSocket. Opens no connection. Internal. */
@NullMarked
package dev.fanoutbench.testbed.protocol;

import org.jspecify.annotations.NullMarked;
