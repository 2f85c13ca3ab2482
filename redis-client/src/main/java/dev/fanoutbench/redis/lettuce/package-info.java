/** Single connections through Lettuce. */
@NullMarked
package dev.fanoutbench.redis.lettuce;

import org.jspecify.annotations.NullMarked;
