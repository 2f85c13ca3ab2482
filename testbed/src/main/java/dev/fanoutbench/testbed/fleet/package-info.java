/** The nodes of a run, and how the built-in node is started and stopped. */
@NullMarked
package dev.fanoutbench.testbed.fleet;

import org.jspecify.annotations.NullMarked;
