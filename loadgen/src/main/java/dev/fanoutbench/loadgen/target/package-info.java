/** The server that a run tests: the built-in node, or one that a target file describes. */
@NullMarked
package dev.fanoutbench.loadgen.target;

import org.jspecify.annotations.NullMarked;
