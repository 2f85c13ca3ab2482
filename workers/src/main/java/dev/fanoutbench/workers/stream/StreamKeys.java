package dev.fanoutbench.workers.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.redis.HashTag;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/** Names the keys and channels that belong to a stream. */
public final class StreamKeys {
  private StreamKeys() {}

  /** Returns each partition's stream. An unpartitioned queue uses the stream of its own name. */
  public static List<String> partitions(String queue, int count) {
    return count == 1
        ? List.of(queue)
        : IntStream.range(0, count).mapToObj(i -> queue + ":" + i).toList();
  }

  /** Picks a partition by the CRC-32 of the entity's UTF-8, which any language can compute. */
  public static String partitionOf(String entity, List<String> partitions) {
    CRC32 checksum = new CRC32();
    checksum.update(entity.getBytes(UTF_8));
    return partitions.get((int) (checksum.getValue() % partitions.size()));
  }

  /** Returns the key that SET NX writes to mark a job as done. */
  public static String mark(String stream, String group, String jobKey) {
    return stream + ":done:" + group + ":" + jobKey;
  }

  /** Returns the dead-letter key. It is in the stream's slot, so one script can use both keys. */
  public static String deadLetters(String stream) {
    return (HashTag.of(stream).isPresent() ? stream : "{" + stream + "}") + ":dead";
  }

  public static String wakeUps(String stream) {
    return stream + ":wake";
  }
}
