package dev.fanoutbench.impl.api;

/**
 * Decides which rooms a client may join and publish to. The node calls it on a thread that serves
 * many sockets, so neither it nor the permissions that it returns may block. If either throws, the
 * client is refused and told to try again.
 */
@FunctionalInterface
public interface Authorizer {
  /** Returns the permissions of a new connection. Called once, after its handshake. */
  Permissions authorize(ClientRequest request);
}
