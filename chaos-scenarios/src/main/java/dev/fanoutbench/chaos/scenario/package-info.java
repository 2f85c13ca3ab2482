/** A scenario as a whole: its file, its variants, the built-in ones and the JSON Schema. */
@NullMarked
package dev.fanoutbench.chaos.scenario;

import org.jspecify.annotations.NullMarked;
