package dev.fanoutbench.workers.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.redis.HashTag;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/** The keys and channels that go with a stream. */
public final class StreamKeys {
  private StreamKeys() {}

  /**
   * The stream of each partition, from 0. A queue that is in one piece is the stream of its name.
   */
  public static List<String> partitions(String queue, int count) {
    return count == 1
        ? List.of(queue)
        : IntStream.range(0, count).mapToObj(i -> queue + ":" + i).toList();
  }

  /** By the CRC-32 of the entity's UTF-8, which other languages can compute too. */
  public static String partitionOf(String entity, List<String> partitions) {
    CRC32 checksum = new CRC32();
    checksum.update(entity.getBytes(UTF_8));
    return partitions.get((int) (checksum.getValue() % partitions.size()));
  }

  /** What SET NX writes for a job. */
  public static String mark(String stream, String group, String jobKey) {
    return stream + ":done:" + group + ":" + jobKey;
  }

  /** In the stream's slot, so that one script can touch both on a cluster. */
  public static String deadLetters(String stream) {
    return (HashTag.of(stream).isPresent() ? stream : "{" + stream + "}") + ":dead";
  }

  public static String wakeUps(String stream) {
    return stream + ":wake";
  }
}
