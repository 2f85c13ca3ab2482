/** The commands: arguments in, exit code out. */
@NullMarked
package dev.fanoutbench.cli;

import org.jspecify.annotations.NullMarked;
