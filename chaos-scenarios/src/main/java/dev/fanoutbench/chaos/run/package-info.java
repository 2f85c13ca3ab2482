/** Executes one run: sets up the system, applies load, injects faults and checks the history. */
@NullMarked
package dev.fanoutbench.chaos.run;

import org.jspecify.annotations.NullMarked;
