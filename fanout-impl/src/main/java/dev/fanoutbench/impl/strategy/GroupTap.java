package dev.fanoutbench.impl.strategy;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.node.Frame;
import dev.fanoutbench.impl.node.GapReason;
import dev.fanoutbench.impl.node.Inlet;
import dev.fanoutbench.impl.node.Metrics;
import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Pipeline;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.impl.redis.Session;
import dev.fanoutbench.impl.stream.Page;
import dev.fanoutbench.impl.stream.PageQuery;
import dev.fanoutbench.impl.stream.QueryRunner;
import dev.fanoutbench.impl.support.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A room that is read through a consumer group. Its pages are delivered on the thread of their
 * runner, while the reader waits for them.
 */
final class GroupTap extends Tap {
  private static final int CLAIM_COUNT = 512;
  private static final Duration RELEASE_TIMEOUT = Duration.ofSeconds(1);

  private final Group group;
  private final Duration claimIdle;
  private final Pipeline chores;
  private final QueryRunner pages;
  private final PageQuery.Size pageSize;
  private final Acknowledgements acknowledgements;
  private final GroupSweep sweep;
  private final Backpressure backpressure;

  /** The last entry that this node took, or at first the stream's last. */
  private @Nullable String position;

  private boolean opened;

  /** Whether entries after the position are pending, because they did not fit a page or a reply. */
  private boolean omitted;

  GroupTap(
      Inlet room,
      Group group,
      Reading reading,
      Pipeline chores,
      QueryRunner pages,
      Metrics metrics) {
    super(room);
    this.group = group;
    this.claimIdle = reading.claimIdle();
    this.chores = chores;
    this.pages = pages;
    this.pageSize = reading.pageSize();
    this.acknowledgements = new Acknowledgements(chores, key, group, metrics);
    this.backpressure = new Backpressure(room);
    this.sweep = new GroupSweep(chores, key, group, reading.cleanup(), metrics);
  }

  /** Sends entries to the room, and acknowledges them once sent. */
  private void forward(List<Reply> entries) {
    List<Frame> frames = new ArrayList<>(entries.size());
    List<String> ids = new ArrayList<>(entries.size());
    boolean trimmed = false;
    for (Reply entry : entries) {
      String id = Entries.id(entry);
      if (acknowledgements.expect(id)) {
        ids.add(id);
        // A pending entry that was trimmed comes back as an ID with no fields.
        boolean gone = entry.at(1).isNil();
        if (gone && !trimmed) {
          frames.add(Frame.gap(GapReason.TRIMMED));
        }
        trimmed = gone;
        frames.add(Entries.frame(entry));
      }
    }
    if (!ids.isEmpty()) {
      room.deliver(frames);
      Threads.then(room.sent(), sent -> acknowledgements.send(ids));
    }
  }

  /** As {@link #forward}, for entries that come in the order of the stream. */
  void forwardInOrder(List<Reply> entries) {
    if (!entries.isEmpty()) {
      position = Entries.id(entries.get(entries.size() - 1));
    }
    forward(entries);
  }

  /** The entries of a dropped reply are pending, so the next pages read those. */
  void replyWasDropped() {
    omitted = true;
  }

  boolean isWaitingForClients() {
    return backpressure.isWaiting();
  }

  /** Reads and delivers the next page. The result is whether there may be more. */
  CompletableFuture<Boolean> readPage() {
    boolean pending = omitted;
    return read(pending ? requireNonNull(position) : PageQuery.OfGroup.NEW)
        .thenApply(
            page -> {
              forwardInOrder(page.entries());
              backpressure.delivered(page.payloadBytes());
              omitted = pending ? page.more() : !page.omittedIds().isEmpty();
              return pending || page.more();
            });
  }

  @Override
  void prepare(Session session) {
    String lastId = StreamInfo.ensure(session, pages, key, StreamInfo::lastId);
    join(session, lastId);
    acknowledgements.whileRereading(
        () -> {
          // What Redis handed to this consumer and it never saw: before a restart, or in a lost
          // reply.
          readPending(opened ? requireNonNull(position) : EntryId.ZERO, this::forwardInOrder);
          omitted = false;
          claim(session);
        });
    if (!opened) {
      workOffBacklog(lastId);
      opened = true;
    }
    room.live(position);
  }

  @Override
  void poll() {
    acknowledgements.send(List.of());
    sweep.run();
    Command idle =
        Command.on(key, "XPENDING", key, group.name(), "IDLE", claimIdle.toMillis(), "-", "+", 1);
    Threads.then(
        chores.submit(idle),
        reply -> {
          if (reply.isError("NOGROUP") || (reply.succeeded() && !reply.list().isEmpty())) {
            needsPreparing();
          }
        });
  }

  /** A node that stops keeps its group, to find its pending entries when it is back. */
  @Override
  void release(Session session, boolean forGood) {
    CompletableFuture<?> silent = sweep.close();
    if (forGood && group.isShared()) {
      Threads.await(silent, RELEASE_TIMEOUT);
    }
    acknowledgements.close(session, !forGood && Threads.await(room.sent(), RELEASE_TIMEOUT));
    if (forGood) {
      // If this fails, another node sweeps up, or this one when it next opens the room.
      session.call(
          group.isShared()
              ? Command.on(key, "XGROUP", "DELCONSUMER", key, group.name(), group.consumer())
              : Command.on(key, "XGROUP", "DESTROY", key, group.name()));
    }
  }

  /** Creates the group unless it exists. One that was lost goes on from this node's position. */
  private void join(Session session, String lastId) {
    String known = position;
    boolean replaced = known != null && EntryId.isAfter(known, lastId);
    String start = known == null ? lastId : replaced ? EntryId.ZERO : known;
    List<Reply> replies =
        session.exchange(
            List.of(
                Command.on(key, "XGROUP", "CREATE", key, group.name(), start, "MKSTREAM"),
                Command.on(key, "XGROUP", "CREATECONSUMER", key, group.name(), group.consumer())));
    if (!replies.get(0).isError("BUSYGROUP")) {
      replies.get(0).check();
      if (opened) {
        room.deliver(List.of(Frame.gap(GapReason.RESET)));
      }
    }
    replies.get(1).check();
    position = start;
  }

  /** Hands this consumer's pending entries after an ID to {@code forward}, page by page. */
  private void readPending(String after, Consumer<List<Reply>> forward) {
    Optional<String> next = Optional.of(after);
    while (next.isPresent()) {
      backpressure.await();
      next =
          QueryRunner.await(
              read(next.get())
                  .thenApply(
                      page -> {
                        forward.accept(page.entries());
                        backpressure.delivered(page.payloadBytes());
                        return page.next();
                      }));
    }
  }

  /** A node that always read would have sent all this while the room's clients were elsewhere. */
  private void workOffBacklog(String lastId) {
    boolean more;
    do {
      more = QueryRunner.await(readPage());
    } while (more && (omitted || EntryId.isAfter(lastId, requireNonNull(position))));
  }

  private CompletableFuture<Page> read(String after) {
    return pages.submit(
        new PageQuery.OfGroup(key, group.name(), group.consumer(), after, pageSize));
  }

  /** Takes over idle entries by their IDs, and then reads them as this consumer's own. */
  private void claim(Session session) {
    Optional<String> oldest = Optional.empty();
    String from = EntryId.ZERO;
    do {
      Reply claimed =
          session.call(
              Command.on(
                  key,
                  List.of("XAUTOCLAIM", key, group.name(), group.consumer()),
                  List.of(claimIdle.toMillis(), from, "COUNT", CLAIM_COUNT, "JUSTID")));
      if (claimed.at(2).list().stream().anyMatch(id -> !acknowledgements.knows(id.text()))) {
        room.deliver(List.of(Frame.gap(GapReason.TRIMMED)));
      }
      oldest = oldest.or(() -> claimed.at(1).list().stream().findFirst().map(Reply::text));
      from = claimed.at(0).text();
    } while (!from.equals(EntryId.ZERO));
    oldest.ifPresent(id -> readPending(EntryId.before(id), this::forwardClaimed));
  }

  /** Moves the position past claimed entries, so that no later page reads them as pending again. */
  private void forwardClaimed(List<Reply> entries) {
    for (Reply entry : entries) {
      if (EntryId.isAfter(Entries.id(entry), requireNonNull(position))) {
        position = Entries.id(entry);
      }
    }
    forward(entries);
  }
}
