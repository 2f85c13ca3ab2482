package dev.fanoutbench.workers.stream;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.stream.PageQuery;
import dev.fanoutbench.redis.stream.StreamPage;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Reads a range of a stream page by page, in constant memory. Throws {@link RedisFailure}. */
public final class RangeReader implements Iterator<StreamEntry> {
  private static final PageQuery.Size PAGE_SIZE =
      new PageQuery.Size(512, 1 << 20, Integer.MAX_VALUE);

  private final RoutingSession session;
  private final String key;
  private final String to;
  private String from;
  private Iterator<StreamEntry> page = Collections.emptyIterator();
  private boolean last;

  private RangeReader(RoutingSession session, String key, String from, String to) {
    this.session = session;
    this.key = key;
    this.from = from;
    this.to = to;
  }

  /** Reads between two XRANGE bounds. Entries added later are left out, so the read ends. */
  public static Stream<StreamEntry> of(RoutingSession session, String key, String from, String to) {
    List<Reply> newest =
        session.call(Command.on(key, "XREVRANGE", key, to, from, "COUNT", 1)).list();
    return newest.isEmpty()
        ? Stream.empty()
        : StreamSupport.stream(
            java.util.Spliterators.spliteratorUnknownSize(
                new RangeReader(session, key, from, newest.get(0).at(0).text()),
                java.util.Spliterator.ORDERED),
            false);
  }

  @Override
  public boolean hasNext() {
    if (!page.hasNext() && !last) {
      readNextPage();
    }
    return page.hasNext();
  }

  @Override
  public StreamEntry next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return page.next();
  }

  private void readNextPage() {
    StreamPage read = new PageQuery.Between(key, from, to, PAGE_SIZE).runOn(session);
    page = read.entries().stream().map(StreamEntry::of).iterator();
    Optional<String> next = read.next().filter(id -> !id.equals(to));
    last = next.isEmpty();
    next.ifPresent(id -> from = "(" + id);
  }
}
