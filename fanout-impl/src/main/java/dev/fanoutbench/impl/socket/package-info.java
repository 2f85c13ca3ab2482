/**
 * Internal. What the socket layers share: the rules of RFC 6455 for what clients send, and the
 * limits on connections and unsent frames.
 */
@NullMarked
package dev.fanoutbench.impl.socket;

import org.jspecify.annotations.NullMarked;
