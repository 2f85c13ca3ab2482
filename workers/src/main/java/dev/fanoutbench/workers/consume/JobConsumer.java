package dev.fanoutbench.workers.consume;

/** The jobs of one stream or channel, worked off by one thread. */
public interface JobConsumer extends AutoCloseable {
  /** Returns when jobs that are sent from now on will be taken. Throws {@link RedisFailure}. */
  void open();

  /** Works until it is asked to stop, and has finished what it had taken. */
  void run();

  /** Any thread may ask. */
  void stop();

  /** Lets go of Redis, finished or not. */
  @Override
  void close();
}
