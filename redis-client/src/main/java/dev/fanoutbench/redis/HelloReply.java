package dev.fanoutbench.redis;

/**
 * What a server says of itself in its reply to HELLO, which no ACL can forbid. A fact that it
 * leaves out is empty.
 */
public record HelloReply(String server, String version, String mode, String role) {
  static final Command COMMAND = Command.of("HELLO");

  /** From the names and values of a reply that succeeded. */
  public static HelloReply of(Reply reply) {
    return new HelloReply(
        text(reply, "server"), text(reply, "version"), text(reply, "mode"), text(reply, "role"));
  }

  boolean isClusterMember() {
    return mode.equals("cluster");
  }

  /** A replica in a cluster does not count: it redirects writes and passes publishes on. */
  boolean isStandaloneReplica() {
    return role.equals("replica") && !isClusterMember();
  }

  private static String text(Reply reply, String name) {
    return !reply.isArray() || reply.field(name).isNil() ? "" : reply.field(name).text();
  }
}
