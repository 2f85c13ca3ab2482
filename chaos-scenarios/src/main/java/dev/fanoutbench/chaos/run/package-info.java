/** Plays one variant of a scenario once. */
@NullMarked
package dev.fanoutbench.chaos.run;

import org.jspecify.annotations.NullMarked;
