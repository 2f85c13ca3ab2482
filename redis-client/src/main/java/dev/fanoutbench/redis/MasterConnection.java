package dev.fanoutbench.redis;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A connection that closes itself when its server turns out to be a replica. After a failover
 * behind one address, old connections stay on the demoted server, which still answers reads and
 * acknowledges PUBLISH. So a role check is appended to a round trip, at most once per {@link
 * #ROLE_CHECK_INTERVAL}.
 */
final class MasterConnection implements Connection {
  static final String IS_REPLICA = "it is a replica, and the URL must lead to the master";

  private static final Duration ROLE_CHECK_INTERVAL = Duration.ofMillis(100);

  /** The role check where HELLO is refused. A replica rejects any script with this first line. */
  private static final Command WRITING_SCRIPT = Command.of("EVAL", "#!lua\nreturn 1", 0);

  private static final Reply IN_DOUBT =
      Reply.failed(RedisFailure.Kind.UNANSWERED, "the Redis that answered has become a replica");

  private final Connection connection;

  /** The role check. Null if the role does not matter, or the server does not reveal it. */
  private final @Nullable Command roleCheck;

  private long checkedAtNanos = System.nanoTime();

  private MasterConnection(Connection connection, @Nullable Command roleCheck) {
    this.connection = connection;
    this.roleCheck = roleCheck;
  }

  /** Wraps a new connection. Closes it and throws if its server is a replica. */
  static Connection of(Connection connection) throws IOException {
    Reply hello = firstRoleCheck(connection, HelloReply.COMMAND);
    if (hello.succeeded()) {
      return new MasterConnection(
          connection, HelloReply.of(hello).isClusterMember() ? null : HelloReply.COMMAND);
    }
    Reply script = firstRoleCheck(connection, WRITING_SCRIPT);
    boolean refused = script.isError("ERR") || script.isError("NOPERM");
    return new MasterConnection(connection, refused ? null : WRITING_SCRIPT);
  }

  /** Whether a replica refused the command, which therefore has not run. */
  static boolean isRefusedByReplica(Reply reply) {
    return reply.isError("READONLY") || reply.isError("MASTERDOWN");
  }

  /** Reports commands that a replica acknowledged as unanswered, as they may have had no effect. */
  @Override
  public List<Reply> exchange(List<Command> commands, Duration timeout) {
    List<Reply> replies;
    boolean replica = false;
    long now = System.nanoTime();
    if (roleCheck != null && now - checkedAtNanos >= ROLE_CHECK_INTERVAL.toNanos()) {
      checkedAtNanos = now;
      List<Command> probed = new ArrayList<>(commands);
      probed.add(roleCheck);
      List<Reply> all = connection.exchange(probed, timeout);
      replies = all.subList(0, commands.size());
      replica = showsReplica(all.get(commands.size()));
    } else {
      replies = connection.exchange(commands, timeout);
    }
    for (Reply reply : replies) {
      replica |= isRefusedByReplica(reply);
    }
    if (!replica) {
      return replies;
    }
    close();
    return replies.stream().map(reply -> reply.succeeded() ? IN_DOUBT : reply).toList();
  }

  @Override
  public boolean isOpen() {
    return connection.isOpen();
  }

  @Override
  public void close() {
    connection.close();
  }

  private static Reply firstRoleCheck(Connection connection, Command roleCheck) throws IOException {
    Reply reply = connection.exchange(List.of(roleCheck), Connector.CONNECT_TIMEOUT).get(0);
    boolean replica = showsReplica(reply);
    if (replica || reply.failedAs(RedisFailure.Kind.UNANSWERED)) {
      connection.close();
      throw new IOException(replica ? IS_REPLICA : "it did not answer");
    }
    return reply;
  }

  private static boolean showsReplica(Reply probed) {
    return probed.succeeded()
        ? HelloReply.of(probed).isStandaloneReplica()
        : isRefusedByReplica(probed);
  }
}
