/** Internal. The Lettuce driver. */
@NullMarked
package dev.fanoutbench.impl.redis.lettuce;

import org.jspecify.annotations.NullMarked;
