package dev.fanoutbench.redis;

/**
 * A server's reply to HELLO, which no ACL can forbid. A field that the server leaves out is an
 * empty string.
 */
public record HelloReply(String server, String version, String mode, String role) {
  static final Command COMMAND = Command.of("HELLO");

  /** Parses the names and values of a successful reply. */
  public static HelloReply of(Reply reply) {
    return new HelloReply(
        text(reply, "server"), text(reply, "version"), text(reply, "mode"), text(reply, "role"));
  }

  boolean isClusterMember() {
    return mode.equals("cluster");
  }

  /** Whether this is a non-cluster replica. Cluster replicas redirect writes and relay PUBLISH. */
  boolean isStandaloneReplica() {
    return role.equals("replica") && !isClusterMember();
  }

  private static String text(Reply reply, String name) {
    return !reply.isArray() || reply.field(name).isNil() ? "" : reply.field(name).text();
  }
}
