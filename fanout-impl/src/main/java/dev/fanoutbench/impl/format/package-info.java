/**
 * The formats that other programs see: WebSocket frames, close codes, room names and Redis keys.
 */
@NullMarked
package dev.fanoutbench.impl.format;

import org.jspecify.annotations.NullMarked;
