/** Plays one run: sets the system up, loads it, injects the faults and checks the history. */
@NullMarked
package dev.fanoutbench.chaos.run;

import org.jspecify.annotations.NullMarked;
