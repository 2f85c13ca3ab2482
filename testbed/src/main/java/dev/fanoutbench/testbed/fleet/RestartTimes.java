package dev.fanoutbench.testbed.fleet;

import java.time.Duration;

/**
 * How long the steps of a node's restart take. A step that was not seen takes zero.
 *
 * @param stop from the request for a graceful shutdown until the node has exited
 * @param kill the same for a kill, which is slow only if a command does it
 * @param start from the launch until the node is ready
 */
public record RestartTimes(Duration stop, Duration kill, Duration start) {
  public static final RestartTimes ZERO = ofStart(Duration.ZERO);

  public static RestartTimes ofStart(Duration start) {
    return new RestartTimes(Duration.ZERO, Duration.ZERO, start);
  }

  public static RestartTimes ofShutdown(boolean graceful, Duration time) {
    return new RestartTimes(
        graceful ? time : Duration.ZERO, graceful ? Duration.ZERO : time, Duration.ZERO);
  }

  public Duration shutdown(boolean graceful) {
    return graceful ? stop : kill;
  }

  /** Returns the time of the slower kind of shutdown. */
  public Duration longestShutdown() {
    return longer(stop, kill);
  }

  /** Returns the longer time of each step. */
  public RestartTimes max(RestartTimes other) {
    return new RestartTimes(
        longer(stop, other.stop), longer(kill, other.kill), longer(start, other.start));
  }

  public RestartTimes times(double factor) {
    return new RestartTimes(scale(stop, factor), scale(kill, factor), scale(start, factor));
  }

  private static Duration longer(Duration one, Duration other) {
    return one.compareTo(other) >= 0 ? one : other;
  }

  private static Duration scale(Duration time, double factor) {
    return Duration.ofNanos(Math.round((double) time.toNanos() * factor));
  }
}
