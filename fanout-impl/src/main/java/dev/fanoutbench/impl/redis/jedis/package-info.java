/** Internal. The Jedis driver. */
@NullMarked
package dev.fanoutbench.impl.redis.jedis;

import org.jspecify.annotations.NullMarked;
