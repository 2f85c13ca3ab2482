/**
 * Runs the node's real core on fake loops, sockets, sources and archives, in one thread and on
 * virtual time, and checks the promise of {@code streams}. A seed decides everything that happens.
 */
package dev.fanoutbench.impl.simulation;
