/**
 * The plan of a run, fixed before it starts: when each message is due, and which shard has which
 * client.
 */
@NullMarked
package dev.fanoutbench.checker.plan;

import org.jspecify.annotations.NullMarked;
