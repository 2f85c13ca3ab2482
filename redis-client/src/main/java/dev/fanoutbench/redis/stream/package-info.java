/** Redis Streams: entry IDs, consumer groups, and reads that are bounded in bytes. */
@NullMarked
package dev.fanoutbench.redis.stream;

import org.jspecify.annotations.NullMarked;
