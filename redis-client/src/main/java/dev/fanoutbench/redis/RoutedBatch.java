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
 * One batch of commands on its way to the masters. A command that is refused with MOVED, ASK,
 * TRYAGAIN or READONLY has not run, so it is sent again, in the order of its key's commands.
 */
final class RoutedBatch {
  private static final int MAX_REDIRECTIONS = 4;
  private static final Duration TRY_AGAIN_DELAY = Duration.ofMillis(20);
  private static final Command ASKING = Command.of("ASKING");

  /** One command, by its index, as it is sent to a server. */
  private record Redirect(int index, boolean asking) {}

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

  /** One reply for each command. TRYAGAIN is tried again for up to {@code migrationWait}. */
  List<Reply> run(Duration migrationWait) {
    RoutingTable routing = redis.routing();
    Map<ServerAddress, List<Redirect>> redirects = new LinkedHashMap<>();
    for (int i = 0; i < commands.size(); i++) {
      add(redirects, routing.owner(commands.get(i).key()), new Redirect(i, false));
    }
    redirects.forEach(this::send);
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
      Map<ServerAddress, List<Redirect>> redirects = new LinkedHashMap<>();
      routes.forEach(route -> route.addHops(redirects));
      redirects.forEach(this::send);
    }
  }

  private void send(ServerAddress address, List<Redirect> redirects) {
    List<Command> pipeline = new ArrayList<>(redirects.size());
    for (Redirect redirect : redirects) {
      if (redirect.asking) {
        pipeline.add(ASKING);
      }
      pipeline.add(commands.get(redirect.index));
    }
    Iterator<Reply> answers = connections.exchange(address, pipeline, timeout).iterator();
    for (Redirect redirect : redirects) {
      if (redirect.asking) {
        answers.next();
      }
      replies[redirect.index] = answers.next();
    }
  }

  private static void add(
      Map<ServerAddress, List<Redirect>> redirects, ServerAddress address, Redirect redirect) {
    redirects.computeIfAbsent(address, key -> new ArrayList<>()).add(redirect);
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

    /** A migration can end between two commands, and the second would overtake a refused first. */
    boolean firstAlone;

    Route(String key, ServerAddress address) {
      this.key = key;
      this.address = address;
    }

    void addHops(Map<ServerAddress, List<Redirect>> redirects) {
      do {
        sent.add(waiting.element());
        add(redirects, address, new Redirect(waiting.remove(), asking));
      } while (!firstAlone && !waiting.isEmpty());
    }

    /** Takes in the replies to what was sent, and returns whether more is to be sent. */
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
        // The caller may send a lost command again, and later ones must not be ahead of it.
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
