package dev.fanoutbench.redis;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks at startup that a server is one that nodes, publishers and workers can use. */
final class ServerRequirements {
  private static final int OLDEST_MAJOR_VERSION = 7;
  private static final Pattern MAJOR_VERSION = Pattern.compile("(\\d{1,9})\\.");
  private static final Pattern VERSION_IN_INFO = Pattern.compile("redis_version:(\\S+)");

  private ServerRequirements() {}

  /** Returns why a server cannot be used. Empty if it can, or if it does not describe itself. */
  static Optional<String> unmetBy(RoutingSession session, ServerAddress server) {
    Reply reply = session.callOn(server, HelloReply.COMMAND);
    if (reply.failedAs(RedisFailure.Kind.REJECTED)) {
      // HELLO came with Redis 6.
      Reply info = session.callOn(server, Command.of("INFO", "server"));
      Matcher version = VERSION_IN_INFO.matcher(info.succeeded() ? info.text() : "");
      return version.find() ? tooOld(version.group(1)) : Optional.empty();
    }
    if (!reply.succeeded()) {
      return Optional.empty();
    }
    HelloReply hello = HelloReply.of(reply);
    if (hello.mode().equals("sentinel")) {
      return Optional.of("it is a sentinel; write redis-sentinel://HOST:PORT#MASTER-NAME");
    }
    return hello.server().equals("redis") ? tooOld(hello.version()) : Optional.empty();
  }

  private static Optional<String> tooOld(String version) {
    Matcher major = MAJOR_VERSION.matcher(version);
    return major.lookingAt() && Integer.parseInt(major.group(1)) < OLDEST_MAJOR_VERSION
        ? Optional.of("it is Redis " + version + ", and Redis 7.0 or later, or Valkey, is needed")
        : Optional.empty();
  }
}
