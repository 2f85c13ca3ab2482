package dev.fanoutbench.infra.redis;

import dev.fanoutbench.infra.process.ProcessWorkspace;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/**
 * How to start Redis servers.
 *
 * @param logs the folder for their logs
 * @param settings lines of redis.conf by name, which override the harness's own
 */
public record ServerSpec(
    ProcessWorkspace workspace, Path binary, Path logs, Map<String, String> settings) {

  /** Returns a copy with default settings added. Existing settings take precedence. */
  ServerSpec withDefaults(Map<String, String> defaults) {
    Map<String, String> all = new TreeMap<>(defaults);
    all.putAll(settings);
    return new ServerSpec(workspace, binary, logs, all);
  }
}
