/**
 * Routes commands and subscriptions to a Redis server, Sentinel or Cluster. A command is never sent
 * again unless the caller asks for that.
 */
@NullMarked
package dev.fanoutbench.redis;

import org.jspecify.annotations.NullMarked;
