/** The strategy {@code streams}, and the replay of a stream, which {@code hybrid} also uses. */
@NullMarked
package dev.fanoutbench.impl.strategy.stream;

import org.jspecify.annotations.NullMarked;
