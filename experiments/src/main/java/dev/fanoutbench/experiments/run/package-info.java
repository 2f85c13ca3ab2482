/** What all experiments share: their settings, their progress and the saving of results. */
@NullMarked
package dev.fanoutbench.experiments.run;

import org.jspecify.annotations.NullMarked;
