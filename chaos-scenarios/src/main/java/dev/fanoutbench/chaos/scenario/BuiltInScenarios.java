package dev.fanoutbench.chaos.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fanoutbench.chaos.config.SpellingSuggestions;
import dev.fanoutbench.support.EnumNames;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** The scenarios that ship with the program. Each is an ordinary scenario file. */
public final class BuiltInScenarios {
  public static final String DEFAULT = "rolling-deploy";

  public static final List<String> NAMES =
      List.of(
          "steady",
          DEFAULT,
          "graceful-deploy",
          "drained-deploy",
          "gc-pause",
          "partition",
          "slow-client",
          "reconnect-storm",
          "trim-overrun",
          "publish-retry",
          "redis-restart",
          "redis-failover",
          "managed-failover",
          "cluster-reshard",
          "shared-group",
          "mixed-topics",
          "migrate",
          "remote-redis",
          "random",
          "team-chat",
          "live-event",
          "mobile-network",
          "worker-crash",
          "poison-message",
          "forgotten-ack",
          "claim-timeout",
          "lagging-group",
          "worker-ordering",
          "lost-wakeup",
          "dual-write");

  private BuiltInScenarios() {}

  public static String text(String name) throws IOException {
    if (!NAMES.contains(EnumNames.normalize(name))) {
      throw new IllegalArgumentException(SpellingSuggestions.unknown("scenario", name, NAMES));
    }
    try (InputStream in =
        requireNonNull(
            BuiltInScenarios.class.getResourceAsStream(EnumNames.normalize(name) + ".yaml"))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
