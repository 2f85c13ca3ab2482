/** Starts, stops and checks the nodes of a server that a target file describes. */
@NullMarked
package dev.fanoutbench.testbed.external;

import org.jspecify.annotations.NullMarked;
