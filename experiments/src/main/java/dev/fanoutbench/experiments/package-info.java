/** Questions that take many runs. */
@NullMarked
package dev.fanoutbench.experiments;

import org.jspecify.annotations.NullMarked;
