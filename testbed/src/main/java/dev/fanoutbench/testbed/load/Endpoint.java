package dev.fanoutbench.testbed.load;

import java.net.InetSocketAddress;
import java.util.function.Predicate;

/**
 * A node, as clients know it.
 *
 * @param resumes whether it honours a cursor in a room
 */
public record Endpoint(String name, InetSocketAddress address, Predicate<String> resumes) {}
