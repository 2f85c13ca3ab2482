/** The faults that a scenario can name, and their settings. */
@NullMarked
package dev.fanoutbench.chaos.fault.kind;

import org.jspecify.annotations.NullMarked;
