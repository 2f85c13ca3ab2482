/** The settings of a scenario, by section of the file, with their defaults and limits. */
@NullMarked
package dev.fanoutbench.chaos.settings;

import org.jspecify.annotations.NullMarked;
