/** The node's command line. */
@NullMarked
package dev.fanoutbench.impl.process;

import org.jspecify.annotations.NullMarked;
