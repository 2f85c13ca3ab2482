package dev.fanoutbench.testbed.monitor;

import dev.fanoutbench.checker.history.StreamContent;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.testbed.payload.Marker;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Reads which of a run's messages its streams hold. Many streams share each round trip, so that a
 * snapshot shows about one moment, and the replies to a round trip are bounded in bytes.
 *
 * @param field the field of an entry that holds its message
 */
public record StreamContentReader(
    RedisObserver redis, String field, Schedule schedule, Marker marker, int payloadBytes) {
  private static final int BYTES_PER_ROUND_TRIP = 4 << 20;
  private static final int MAX_STREAMS_PER_ROUND_TRIP = 500;
  private static final int MAX_PAGE_ENTRIES = 1000;

  /** Returns the content of each stream, in the order of the keys. Throws {@link RedisFailure}. */
  public List<StreamContent> read(List<String> keys) {
    // XINFO STREAM returns two entries of each stream.
    int step = Math.max(1, Math.min(MAX_STREAMS_PER_ROUND_TRIP, entriesPerRoundTrip() / 2));
    List<StreamContent> contents = new ArrayList<>();
    for (int first = 0; first < keys.size(); first += step) {
      contents.addAll(readTogether(keys.subList(first, Math.min(keys.size(), first + step))));
    }
    return contents;
  }

  private List<StreamContent> readTogether(List<String> keys) {
    redis.awaitReachable(keys);
    List<Scan> scans = keys.stream().map(Scan::new).toList();
    for (List<Scan> unfinished = scans; !unfinished.isEmpty(); ) {
      unfinished = readPages(unfinished);
    }
    List<Reply> infos = redis.callForEachKey(keys, "XINFO", "STREAM");
    return IntStream.range(0, keys.size())
        .mapToObj(i -> scans.get(i).finish(wasTrimmed(infos.get(i))))
        .toList();
  }

  /** Reads a page of each stream, and returns the streams that may have more. */
  private List<Scan> readPages(List<Scan> scans) {
    int count = Math.min(MAX_PAGE_ENTRIES, entriesPerRoundTrip() / scans.size());
    List<Reply> pages = redis.exchange(scans.stream().map(scan -> scan.nextPage(count)).toList());
    List<Scan> unfinished = new ArrayList<>();
    for (int i = 0; i < scans.size(); i++) {
      List<Reply> entries = pages.get(i).list();
      entries.forEach(scans.get(i)::add);
      if (entries.size() == count) {
        unfinished.add(scans.get(i));
      }
    }
    return unfinished;
  }

  private int entriesPerRoundTrip() {
    return Math.max(1, BYTES_PER_ROUND_TRIP / payloadBytes);
  }

  private static boolean wasTrimmed(Reply info) {
    if (info.isError("ERR no such key")) {
      return false;
    }
    Reply added = info.field("entries-added");
    return added.isNil() || added.number() > info.field("length").number();
  }

  /** The progress through one stream. */
  private final class Scan {
    private final String key;
    private final List<RoaringBitmap> held =
        Stream.generate(RoaringBitmap::new).limit(schedule.publishers()).toList();
    private String from = "-";

    Scan(String key) {
      this.key = key;
    }

    Command nextPage(int count) {
      return Command.on(key, "XRANGE", key, from, "+", "COUNT", count);
    }

    void add(Reply entry) {
      long identity = RedisObserver.identityOf(entry, field, marker);
      if (identity != Marker.NONE && !Marker.isProbe(identity)) {
        held.get(schedule.publisherOf(Marker.track(identity))).add(Marker.sequence(identity));
      }
      from = "(" + entry.at(0).text();
    }

    StreamContent finish(boolean trimmed) {
      // A run keeps every snapshot, and consecutive numbers compress to a few bytes.
      held.forEach(RoaringBitmap::runOptimize);
      held.forEach(RoaringBitmap::trim);
      return new StreamContent(held, trimmed);
    }
  }
}
