/** The choice between the Redis client libraries. */
@NullMarked
package dev.fanoutbench.redis.driver;

import org.jspecify.annotations.NullMarked;
