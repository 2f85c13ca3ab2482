package dev.fanoutbench.redis;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * Routes one batch of commands to the masters. A command that is refused with MOVED, ASK, TRYAGAIN
 * or READONLY has not run, so it is resent, in order with the other commands of its key.
 */
final class RoutedBatch {
  private static final int MAX_REDIRECTIONS = 4;
  private static final Duration TRY_AGAIN_DELAY = Duration.ofMillis(20);
  static final Command ASKING = Command.of("ASKING");

  /** One attempt to send a command: its index in the batch, and whether ASKING precedes it. */
  private record Attempt(int index, boolean asking) {}

  private final RedisClient redis;
  private final ConnectionCache connections;
  private final List<Command> commands;
  private final Duration timeout;
  private final Reply[] replies;

  RoutedBatch(
      RedisClient redis, ConnectionCache connections, List<Command> commands, Duration timeout) {
    this.redis = redis;
    this.connections = connections;
    this.commands = commands;
    this.timeout = timeout;
    this.replies = new Reply[commands.size()];
  }

  /** Returns one reply per command. TRYAGAIN is retried for up to {@code migrationWait}. */
  List<Reply> run(Duration migrationWait) {
    RoutingTable routing = redis.routing();
    Map<ServerAddress, List<Attempt>> attempts = new LinkedHashMap<>();
    for (int i = 0; i < commands.size(); i++) {
      add(attempts, routing.owner(commands.get(i).key()), new Attempt(i, false));
    }
    attempts.forEach(this::send);
    for (Reply reply : replies) {
      if (reply.failedAs(RedisFailure.Kind.REJECTED)) {
        followRedirections(routes(routing), System.nanoTime() + migrationWait.toNanos());
        break;
      }
    }
    return Arrays.asList(replies);
  }

  private Collection<Route> routes(RoutingTable routing) {
    Map<String, Route> routes = new LinkedHashMap<>();
    for (int i = 0; i < commands.size(); i++) {
      String key = commands.get(i).key();
      routes.computeIfAbsent(key, each -> new Route(each, routing.owner(each))).sent.add(i);
    }
    return routes.values();
  }

  private void followRedirections(Collection<Route> routes, long migrationDeadlineNanos) {
    while (true) {
      boolean mayWait =
          migrationDeadlineNanos - System.nanoTime() > 0 && !Thread.currentThread().isInterrupted();
      routes.removeIf(route -> !route.readReplies(mayWait));
      if (routes.isEmpty()) {
        return;
      }
      if (routes.stream().allMatch(route -> route.migrating)) {
        LockSupport.parkNanos(TRY_AGAIN_DELAY.toNanos());
      }
      Map<ServerAddress, List<Attempt>> attempts = new LinkedHashMap<>();
      routes.forEach(route -> route.addAttempts(attempts));
      attempts.forEach(this::send);
    }
  }

  private void send(ServerAddress address, List<Attempt> attempts) {
    List<Command> pipeline = new ArrayList<>(attempts.size());
    for (Attempt attempt : attempts) {
      if (attempt.asking) {
        pipeline.add(ASKING);
      }
      pipeline.add(commands.get(attempt.index));
    }
    Iterator<Reply> answers = connections.exchange(address, pipeline, timeout).iterator();
    for (Attempt attempt : attempts) {
      if (attempt.asking) {
        answers.next();
      }
      replies[attempt.index] = answers.next();
    }
  }

  private static void add(
      Map<ServerAddress, List<Attempt>> attempts, ServerAddress address, Attempt attempt) {
    attempts.computeIfAbsent(address, key -> new ArrayList<>()).add(attempt);
  }

  /** The commands of one key that have no final reply yet, and where they go next. */
  private final class Route {
    final String key;
    final List<Integer> sent = new ArrayList<>();
    final Deque<Integer> waiting = new ArrayDeque<>();
    ServerAddress address;
    boolean asking;
    boolean migrating;
    int redirections;

    /** Whether to send one command only: if a migration ends, a second could overtake the first. */
    boolean firstAlone;

    Route(String key, ServerAddress address) {
      this.key = key;
      this.address = address;
    }

    void addAttempts(Map<ServerAddress, List<Attempt>> attempts) {
      do {
        sent.add(waiting.element());
        add(attempts, address, new Attempt(waiting.remove(), asking));
      } while (!firstAlone && !waiting.isEmpty());
    }

    /** Processes the replies to the commands sent, and returns whether more must be sent. */
    boolean readReplies(boolean mayWait) {
      List<Integer> refused = new ArrayList<>();
      RedisFailure refusal = null;
      RedisFailure lost = null;
      for (int index : sent) {
        RedisFailure failure = replies[index].failure();
        if (failure == null) {
          continue;
        }
        if (failure.kind() != RedisFailure.Kind.REJECTED) {
          lost = failure;
        } else if (hasNotRun(replies[index])) {
          refusal = refusal == null ? failure : refusal;
          refused.add(index);
        } else if (failure.is("CROSSSLOT")) {
          redis.learnSharded();
        }
      }
      sent.clear();
      for (int i = refused.size() - 1; i >= 0; i--) {
        waiting.addFirst(refused.get(i));
      }
      if (lost != null) {
        // The caller may resend a lost command, and later commands must not overtake it.
        return fail(new RedisFailure(RedisFailure.Kind.NOT_SENT, lost.reason()));
      }
      if (refusal == null) {
        firstAlone = false;
        migrating = false;
        redirections = 0;
        return !waiting.isEmpty();
      }
      return redirect(refusal, mayWait) || fail(refusal);
    }

    private boolean redirect(RedisFailure refusal, boolean mayWait) {
      migrating = refusal.is("TRYAGAIN");
      asking = refusal.is("ASK ");
      firstAlone |= migrating || asking;
      if (migrating) {
        address = redis.routing().owner(key);
        redirections = 0;
        return mayWait;
      }
      ServerAddress next =
          MasterConnection.isRefusedByReplica(new Reply(refusal))
              ? redis.routing().owner(key)
              : redis.redirect(key, address, refusal.reason());
      if (next == null) {
        return false;
      }
      address = next;
      return ++redirections <= MAX_REDIRECTIONS;
    }

    private boolean fail(RedisFailure failure) {
      waiting.forEach(index -> replies[index] = new Reply(failure));
      return false;
    }

    private static boolean hasNotRun(Reply reply) {
      return reply.isError("MOVED ")
          || reply.isError("ASK ")
          || reply.isError("TRYAGAIN")
          || reply.isError("CLUSTERDOWN")
          || MasterConnection.isRefusedByReplica(reply);
    }
  }
}
