/**
 * Internal. Takes jobs from streams and channels: reading, acknowledging, reclaiming, giving up.
 */
@NullMarked
package dev.fanoutbench.workers.consume;

import org.jspecify.annotations.NullMarked;
