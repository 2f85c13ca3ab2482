package dev.fanoutbench.testbed.monitor;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Detects from successive INFO replies whether anything but the harness uses a Redis. A target file
 * need not say whether the target uses the Redis that it is given.
 */
final class RedisUsageDetector {
  private static final List<String> SUBSCRIPTIONS =
      List.of("pubsub_channels", "pubsub_patterns", "pubsubshard_channels", "blocked_clients");

  /** The harness's own commands per sample: the INFO, and perhaps a connection check. */
  private static final int OWN_COMMANDS = 2;

  private final Map<String, Long> commandsByServer = new HashMap<>();
  private long readings;
  private long commands;
  private boolean holdsState;

  synchronized void read(Map<String, String> info) {
    long total = Long.parseLong(info.getOrDefault("total_commands_processed", "0"));
    Long earlier = commandsByServer.put(info.getOrDefault("run_id", ""), total);
    commands += earlier == null ? 0 : total - earlier;
    readings++;
    holdsState |=
        info.keySet().stream().anyMatch(field -> field.matches("db\\d+"))
            || SUBSCRIPTIONS.stream().anyMatch(field -> !info.getOrDefault(field, "0").equals("0"));
  }

  /** Whether Redis never had a key or a subscriber, and ran only the harness's commands. */
  synchronized boolean isIdle() {
    return !holdsState && commands <= OWN_COMMANDS * readings;
  }
}
