package dev.fanoutbench.impl.node;

import java.time.Duration;

/**
 * What a node allows each client.
 *
 * @param maxFrameBytes the largest text that a client may send
 * @param clientBufferBytes how much may wait for a client that does not read
 * @param pingInterval how often a client is pinged, and how long it has to answer
 */
public record Limits(int maxFrameBytes, int clientBufferBytes, Duration pingInterval) {}
