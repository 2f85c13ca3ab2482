/** The strategies {@code streams-group} and {@code streams-shared-group}. */
@NullMarked
package dev.fanoutbench.impl.strategy.group;

import org.jspecify.annotations.NullMarked;
