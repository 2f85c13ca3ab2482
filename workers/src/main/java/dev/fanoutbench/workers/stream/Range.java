package dev.fanoutbench.workers.stream;

import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.impl.redis.Session;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Reads a stretch of a stream page by page, in constant memory. Throws {@link RedisFailure}. */
public final class Range implements Iterator<Entry> {
  private static final int PAGE_BYTES = 1 << 20;
  private static final int MAX_PAGE_ENTRIES = 256;

  private final Session session;
  private final String key;
  private final String to;
  private String from;
  private int count = 1;
  private Iterator<Entry> page = Collections.emptyIterator();
  private boolean last;

  private Range(Session session, String key, String from, String to) {
    this.session = session;
    this.key = key;
    this.from = from;
    this.to = to;
  }

  /** The bounds are those of XRANGE. What is added from now on is left out, so the range ends. */
  public static Stream<Entry> of(Session session, String key, String from, String to) {
    List<Reply> newest =
        session.call(Command.on(key, "XREVRANGE", key, to, from, "COUNT", 1)).list();
    return newest.isEmpty()
        ? Stream.empty()
        : StreamSupport.stream(
            java.util.Spliterators.spliteratorUnknownSize(
                new Range(session, key, from, newest.get(0).at(0).text()),
                java.util.Spliterator.ORDERED),
            false);
  }

  @Override
  public boolean hasNext() {
    if (!page.hasNext() && !last) {
      turnPage();
    }
    return page.hasNext();
  }

  @Override
  public Entry next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return page.next();
  }

  private void turnPage() {
    List<Entry> entries =
        session.call(Command.on(key, "XRANGE", key, from, to, "COUNT", count)).list().stream()
            .map(Entry::of)
            .toList();
    page = entries.iterator();
    last = entries.size() < count || entries.get(count - 1).id().equals(to);
    if (!last) {
      from = "(" + entries.get(count - 1).id();
      long largest = entries.stream().mapToLong(Entry::size).max().orElseThrow();
      count =
          (int) Math.min(Math.min(MAX_PAGE_ENTRIES, 2L * count), 1 + PAGE_BYTES / (1 + largest));
    }
  }
}
