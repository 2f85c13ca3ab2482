/** The nodes under test, as processes. */
@NullMarked
package dev.fanoutbench.testbed.fleet;

import org.jspecify.annotations.NullMarked;
