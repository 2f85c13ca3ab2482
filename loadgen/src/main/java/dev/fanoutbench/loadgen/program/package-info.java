/** Runs the user's client program, and records the lines in which it reports on its clients. */
@NullMarked
package dev.fanoutbench.loadgen.program;

import org.jspecify.annotations.NullMarked;
