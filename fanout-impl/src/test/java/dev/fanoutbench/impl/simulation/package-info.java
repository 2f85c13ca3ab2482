/**
 * Runs the node's real core on fake loops, sockets, sources and replay logs, in one thread and on
 * virtual time, and checks the guarantee of {@code streams}. A seed decides the whole run.
 */
package dev.fanoutbench.impl.simulation;
