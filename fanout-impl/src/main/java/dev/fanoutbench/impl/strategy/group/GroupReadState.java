package dev.fanoutbench.impl.strategy.group;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.core.NodeMetrics;
import dev.fanoutbench.impl.core.RoomListener;
import dev.fanoutbench.impl.format.GapReason;
import dev.fanoutbench.impl.format.OutboundFrame;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.impl.strategy.EntryFrames;
import dev.fanoutbench.impl.strategy.ReadOptions;
import dev.fanoutbench.impl.strategy.RoomReadState;
import dev.fanoutbench.impl.strategy.StreamInfo;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.stream.ConsumerGroup;
import dev.fanoutbench.redis.stream.EntryId;
import dev.fanoutbench.redis.stream.PageQuery;
import dev.fanoutbench.redis.stream.QueryRunner;
import dev.fanoutbench.redis.stream.StreamPage;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The state of a room that is read through a consumer group. Its pages are delivered on the {@link
 * QueryRunner}'s thread, while the reader waits for them.
 */
public final class GroupReadState extends RoomReadState {
  private static final int CLAIM_COUNT = 512;
  private static final Duration RELEASE_TIMEOUT = Duration.ofSeconds(1);

  private final ConsumerGroup group;
  private final Duration claimIdle;
  private final CommandPipeline pipeline;
  private final QueryRunner pages;
  private final PageQuery.Size pageSize;
  private final PendingAcks acks;
  private final GroupMaintenance maintenance;
  private final GroupBackpressure backpressure;

  /** The ID of the last entry that this node read or, at first, of the stream's last entry. */
  private @Nullable String position;

  private boolean opened;

  /** Whether entries after the position are pending, because they did not fit a page or a reply. */
  private boolean omitted;

  GroupReadState(
      RoomListener room,
      ConsumerGroup group,
      ReadOptions options,
      CommandPipeline pipeline,
      QueryRunner pages,
      NodeMetrics metrics) {
    super(room);
    this.group = group;
    this.claimIdle = options.claimIdle();
    this.pipeline = pipeline;
    this.pages = pages;
    this.pageSize = options.pageSize();
    this.acks = new PendingAcks(pipeline, key, group, metrics);
    this.backpressure = new GroupBackpressure(room);
    this.maintenance = new GroupMaintenance(pipeline, key, group, options.cleanup(), metrics);
  }

  /** Sends entries to the room, and acknowledges them once sent. */
  private void forward(List<Reply> entries) {
    List<OutboundFrame> frames = new ArrayList<>(entries.size());
    List<String> ids = new ArrayList<>(entries.size());
    boolean trimmed = false;
    for (Reply entry : entries) {
      String id = EntryFrames.id(entry);
      if (acks.track(id)) {
        ids.add(id);
        // A pending entry that was trimmed comes back as an ID with no fields.
        boolean gone = entry.at(1).isNil();
        if (gone && !trimmed) {
          frames.add(OutboundFrame.gap(GapReason.TRIMMED));
        }
        trimmed = gone;
        frames.add(EntryFrames.frame(entry));
      }
    }
    if (!ids.isEmpty()) {
      room.deliver(frames);
      Threads.then(room.sent(), sent -> acks.send(ids));
    }
  }

  /** Like {@link #forward}, and advances the position. The entries must be in stream order. */
  void forwardInOrder(List<Reply> entries) {
    if (!entries.isEmpty()) {
      position = EntryFrames.id(entries.get(entries.size() - 1));
    }
    forward(entries);
  }

  /** Records a dropped reply. Its entries are now pending, so the next pages read them. */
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
  public void prepare(RoutingSession session) {
    String lastId = StreamInfo.ensure(session, pages, key, StreamInfo::lastId);
    join(session, lastId);
    acks.whileRereading(
        () -> {
          // Entries that Redis delivered and this consumer missed, in a restart or a lost reply.
          readPending(opened ? requireNonNull(position) : EntryId.ZERO, this::forwardInOrder);
          omitted = false;
          claim(session);
        });
    if (!opened) {
      consumeBacklog(lastId);
      opened = true;
    }
    room.live(position);
  }

  @Override
  public void poll() {
    acks.send(List.of());
    maintenance.run();
    Command idle =
        Command.on(key, "XPENDING", key, group.name(), "IDLE", claimIdle.toMillis(), "-", "+", 1);
    Threads.then(
        pipeline.submit(idle),
        reply -> {
          if (reply.isError("NOGROUP") || (reply.succeeded() && !reply.list().isEmpty())) {
            requestPreparation();
          }
        });
  }

  /** Leaves the group, unless the node is stopping: a restart needs its pending entries. */
  @Override
  public void release(RoutingSession session, boolean roomClosed) {
    CompletableFuture<?> lastHeartbeat = maintenance.close();
    if (roomClosed && group.name().equals(RoomKeys.SHARED_GROUP)) {
      Threads.await(lastHeartbeat, RELEASE_TIMEOUT);
    }
    acks.close(session, !roomClosed && Threads.await(room.sent(), RELEASE_TIMEOUT));
    if (roomClosed) {
      // If this fails, another node's sweep cleans up, or this node when it reopens the room.
      session.call(
          group.name().equals(RoomKeys.SHARED_GROUP)
              ? Command.on(key, "XGROUP", "DELCONSUMER", key, group.name(), group.consumer())
              : Command.on(key, "XGROUP", "DESTROY", key, group.name()));
    }
  }

  /** Creates the group unless it exists. A lost group is recreated at this node's position. */
  private void join(RoutingSession session, String lastId) {
    String known = position;
    boolean replaced = known != null && EntryId.isAfter(known, lastId);
    String start = known == null ? lastId : replaced ? EntryId.ZERO : known;
    List<Reply> replies =
        session.exchange(
            List.of(
                group.create(key, start),
                Command.on(key, "XGROUP", "CREATECONSUMER", key, group.name(), group.consumer())));
    if (!replies.get(0).isError("BUSYGROUP")) {
      replies.get(0).check();
      if (opened) {
        room.deliver(List.of(OutboundFrame.gap(GapReason.RESET)));
      }
    }
    replies.get(1).check();
    position = start;
  }

  /** Passes this consumer's pending entries after an ID to {@code forward}, page by page. */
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

  /** Consumes the backlog before clients join. A node that always read would have done so too. */
  private void consumeBacklog(String lastId) {
    boolean more;
    do {
      more = QueryRunner.await(readPage());
    } while (more && (omitted || EntryId.isAfter(lastId, requireNonNull(position))));
  }

  private CompletableFuture<StreamPage> read(String after) {
    return pages.submit(new PageQuery.OfGroup(key, group, after, pageSize));
  }

  /** Claims idle entries by ID, and then reads them as this consumer's pending entries. */
  private void claim(RoutingSession session) {
    Optional<String> oldest = Optional.empty();
    String from = EntryId.ZERO;
    do {
      var claim =
          ConsumerGroup.Claim.of(session.call(group.claim(key, claimIdle, from, CLAIM_COUNT)));
      if (!claim.trimmed().stream().allMatch(acks::isTracked)) {
        room.deliver(List.of(OutboundFrame.gap(GapReason.TRIMMED)));
      }
      oldest = oldest.or(() -> claim.claimed().stream().findFirst());
      from = claim.next();
    } while (!from.equals(EntryId.ZERO));
    oldest.ifPresent(id -> readPending(EntryId.before(id), this::forwardClaimed));
  }

  /** Forwards claimed entries and advances the position, so that no later page rereads them. */
  private void forwardClaimed(List<Reply> entries) {
    for (Reply entry : entries) {
      if (EntryId.isAfter(EntryFrames.id(entry), requireNonNull(position))) {
        position = EntryFrames.id(entry);
      }
    }
    forward(entries);
  }
}
