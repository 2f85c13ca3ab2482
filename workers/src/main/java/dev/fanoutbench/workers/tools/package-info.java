/** Internal. Tools for a stream on anybody's Redis. Each throws RedisFailure if Redis fails it. */
@NullMarked
package dev.fanoutbench.workers.tools;

import org.jspecify.annotations.NullMarked;
