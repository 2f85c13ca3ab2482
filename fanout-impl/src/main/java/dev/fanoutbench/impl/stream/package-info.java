/** Reads streams in pages that are bounded in bytes, for the node and the worker. */
@NullMarked
package dev.fanoutbench.impl.stream;

import org.jspecify.annotations.NullMarked;
