/** What the strategies share: publishing, reader threads, and the clean-up of streams. */
@NullMarked
package dev.fanoutbench.impl.strategy;

import org.jspecify.annotations.NullMarked;
