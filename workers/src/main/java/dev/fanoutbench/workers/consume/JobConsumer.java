package dev.fanoutbench.workers.consume;

/** Consumes the jobs of one stream or channel, on one thread. */
public interface JobConsumer extends AutoCloseable {
  /** Returns once every job sent from now on will be consumed. Throws {@link RedisFailure}. */
  void open();

  /** Consumes jobs until {@link #stop} is called and the jobs already taken are finished. */
  void run();

  /** Asks {@link #run} to return. Any thread may call it. */
  void stop();

  /** Releases the consumer's resources, even if jobs are unfinished. */
  @Override
  void close();
}
