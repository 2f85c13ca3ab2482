package dev.fanoutbench.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of one command, in RESP2. Reading a value from a failed reply throws its failure. */
public final class Reply {
  private static final String TOO_LARGE = "a reply from Redis is too large for the heap";

  private final @Nullable Object value;

  /** The value is null, a byte array, a Long, a list of values, or a {@link RedisFailure}. */
  public Reply(@Nullable Object value) {
    this.value = value;
  }

  public static Reply failed(RedisFailure.Kind kind, String reason) {
    return new Reply(new RedisFailure(kind, reason));
  }

  /** Returns the result of a command that was sent and got no reply, and so may have run. */
  public static Reply unanswered(boolean tooLarge) {
    return failed(RedisFailure.Kind.UNANSWERED, tooLarge ? TOO_LARGE : "Redis did not answer");
  }

  /** Whether the reply was dropped for exceeding its {@link Command#withReplyLimit limit}. */
  public boolean isTooLarge() {
    return value instanceof RedisFailure failure && failure.reason().equals(TOO_LARGE);
  }

  public @Nullable RedisFailure failure() {
    return value instanceof RedisFailure failure ? failure : null;
  }

  public boolean succeeded() {
    return failure() == null;
  }

  public boolean failedAs(RedisFailure.Kind kind) {
    return value instanceof RedisFailure failure && failure.kind() == kind;
  }

  /** Whether Redis answered with an error that has this prefix. */
  public boolean isError(String errorStart) {
    return value instanceof RedisFailure failure && failure.is(errorStart);
  }

  public void check() {
    if (value instanceof RedisFailure failure) {
      throw failure;
    }
  }

  public boolean isArray() {
    return value instanceof List;
  }

  public boolean isNumber() {
    return value instanceof Long;
  }

  /** Returns the total length of the strings in this reply. */
  public long payloadBytes() {
    return payloadBytes(value);
  }

  private static long payloadBytes(@Nullable Object value) {
    long bytes = value instanceof byte[] string ? string.length : 0;
    if (value instanceof List<?> elements) {
      for (Object element : elements) {
        bytes += payloadBytes(element);
      }
    }
    return bytes;
  }

  public boolean isNil() {
    check();
    return value == null;
  }

  public byte[] bytes() {
    check();
    return (byte[]) requireNonNull(value);
  }

  public String text() {
    return new String(bytes(), UTF_8);
  }

  public long number() {
    check();
    return (Long) requireNonNull(value);
  }

  /** Returns the elements of an array, as strings. */
  public List<String> texts() {
    return list().stream().map(Reply::text).toList();
  }

  /** Returns the elements of an array, or an empty list for nil. */
  public List<Reply> list() {
    check();
    List<?> elements = value == null ? List.of() : (List<?>) value;
    List<Reply> replies = new ArrayList<>(elements.size());
    for (Object element : elements) {
      replies.add(new Reply(element));
    }
    return replies;
  }

  public Reply at(int index) {
    check();
    return new Reply(((List<?>) requireNonNull(value)).get(index));
  }

  /** Returns the value after {@code name} in an array of names and values, or nil if absent. */
  public Reply field(String name) {
    check();
    List<?> pairs = value == null ? List.of() : (List<?>) value;
    byte[] wanted = name.getBytes(UTF_8);
    for (int i = 0; i + 1 < pairs.size(); i += 2) {
      if (Arrays.equals((byte[]) pairs.get(i), wanted)) {
        return new Reply(pairs.get(i + 1));
      }
    }
    return new Reply(null);
  }
}
