/** Single connections through Jedis. */
@NullMarked
package dev.fanoutbench.redis.jedis;

import org.jspecify.annotations.NullMarked;
