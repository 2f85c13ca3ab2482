/** The publishers, and the pacer that sends each message when it is due. */
@NullMarked
package dev.fanoutbench.loadgen.publish;

import org.jspecify.annotations.NullMarked;
