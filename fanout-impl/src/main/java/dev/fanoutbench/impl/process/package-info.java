/** Internal. The node as a process: its flags, its signals and its exit codes. */
@NullMarked
package dev.fanoutbench.impl.process;

import org.jspecify.annotations.NullMarked;
