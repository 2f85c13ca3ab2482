package dev.fanoutbench.workers.api;

import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Session;
import dev.fanoutbench.workers.stream.StreamKeys;
import java.time.Duration;
import java.util.Optional;

/** Skips a job that Redis has a mark of, and sets the mark before the effect. */
record MarkingHandler(Session session, Duration lifetime, Handler effect) implements Handler {
  @Override
  public void handle(Job job) throws Exception {
    String mark = StreamKeys.mark(job.stream(), job.group(), job.key());
    if (session.call(Command.on(mark, "SET", mark, 1, "NX", "EX", lifetime.toSeconds())).isNil()) {
      return;
    }
    try {
      effect.handle(job);
    } catch (Exception | Error failure) {
      Optional.ofNullable(session.call(Command.on(mark, "DEL", mark)).failure())
          .ifPresent(failure::addSuppressed);
      throw failure;
    }
  }
}
