/** The faults, and the timeline that plays them. */
@NullMarked
package dev.fanoutbench.chaos.fault;

import org.jspecify.annotations.NullMarked;
