/** The logic of the commands {@code inspect}, {@code replay} and {@code size}. */
@NullMarked
package dev.fanoutbench.workers.tools;

import org.jspecify.annotations.NullMarked;
