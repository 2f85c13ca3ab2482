/** Reads a target file. */
@NullMarked
package dev.fanoutbench.chaos.target;

import org.jspecify.annotations.NullMarked;
