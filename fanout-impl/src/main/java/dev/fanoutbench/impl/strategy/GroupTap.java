package dev.fanoutbench.impl.strategy;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.node.Frame;
import dev.fanoutbench.impl.node.GapReason;
import dev.fanoutbench.impl.node.Inlet;
import dev.fanoutbench.impl.node.Metrics;
import dev.fanoutbench.impl.node.PageSize;
import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Pipeline;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.impl.redis.Session;
import dev.fanoutbench.impl.support.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A room that is read through a consumer group. */
final class GroupTap extends Tap {
  private static final Duration RELEASE_TIMEOUT = Duration.ofSeconds(1);

  private final Group group;
  private final Duration claimIdle;
  private final Pipeline chores;
  private final PageSize pageSize;
  private final Acknowledgements acknowledgements;
  private final GroupSweep sweep;

  /** The last entry that this node took, or at first the stream's last. */
  private @Nullable String position;

  private boolean opened;

  GroupTap(Inlet room, Group group, Reading reading, Pipeline chores, Metrics metrics) {
    super(room);
    this.group = group;
    this.claimIdle = reading.claimIdle();
    this.chores = chores;
    this.pageSize = reading.newPageSize();
    this.acknowledgements = new Acknowledgements(chores, key, group, metrics);
    this.sweep = new GroupSweep(chores, key, group, reading.forgetAfter(), metrics);
  }

  /** Sends entries to the room, acknowledges them once sent, and returns their size in bytes. */
  private long forward(List<Reply> entries) {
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
    return Frame.sizeOf(frames);
  }

  /** As {@link #forward}, for entries that come in the order of the stream. */
  long forwardInOrder(List<Reply> entries) {
    if (!entries.isEmpty()) {
      position = Entries.id(entries.get(entries.size() - 1));
    }
    return forward(entries);
  }

  @Override
  void prepare(Session session) {
    StreamInfo stream = StreamInfo.ensure(session, key);
    join(session, stream);
    acknowledgements.whileRereading(
        () -> {
          // What Redis handed to this consumer and it never saw: before a restart, or in a lost
          // reply.
          drain(session, opened ? requireNonNull(position) : EntryId.ZERO);
          claim(session);
        });
    if (!opened) {
      workOffBacklog(session, stream.lastId());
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
  private void join(Session session, StreamInfo stream) {
    String known = position;
    boolean replaced = known != null && EntryId.isAfter(known, stream.lastId());
    String start = known == null ? stream.lastId() : replaced ? EntryId.ZERO : known;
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

  private void drain(Session session, String after) {
    for (List<Reply> page = read(session, after); !page.isEmpty(); ) {
      pageSize.adapt(page.size(), forwardInOrder(page));
      page = read(session, requireNonNull(position));
    }
  }

  /** A node that always read would have sent all this while the room's clients were elsewhere. */
  private void workOffBacklog(Session session, String lastId) {
    for (List<Reply> page = read(session, ">"); !page.isEmpty(); page = read(session, ">")) {
      pageSize.adapt(page.size(), forwardInOrder(page));
      if (!EntryId.isAfter(lastId, requireNonNull(position))) {
        return;
      }
    }
  }

  private List<Reply> read(Session session, String after) {
    List<Reply> streams = session.call(group.read(key, after, pageSize.entries())).list();
    return streams.isEmpty() ? List.of() : streams.get(0).at(1).list();
  }

  private void claim(Session session) {
    String from = EntryId.ZERO;
    do {
      Reply claimed =
          session.call(
              Command.on(
                  key,
                  List.of("XAUTOCLAIM", key, group.name(), group.consumer()),
                  List.of(claimIdle.toMillis(), from, "COUNT", pageSize.entries())));
      if (claimed.at(2).list().stream().anyMatch(id -> !acknowledgements.knows(id.text()))) {
        room.deliver(List.of(Frame.gap(GapReason.TRIMMED)));
      }
      List<Reply> entries = claimed.at(1).list();
      pageSize.adapt(entries.size(), forward(entries));
      from = claimed.at(0).text();
    } while (!from.equals(EntryId.ZERO));
  }
}
