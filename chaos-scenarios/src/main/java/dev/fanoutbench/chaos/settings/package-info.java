/** The settings of a scenario file, section by section. */
@NullMarked
package dev.fanoutbench.chaos.settings;

import org.jspecify.annotations.NullMarked;
