/** Reads target files, which describe somebody else's server. */
@NullMarked
package dev.fanoutbench.chaos.target;

import org.jspecify.annotations.NullMarked;
