package dev.fanoutbench.experiments.kubernetes;

import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.config.YamlFile;
import dev.fanoutbench.chaos.run.ShardProgram;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.ReconnectSection;
import dev.fanoutbench.chaos.target.TargetFileBundle;
import dev.fanoutbench.loadgen.client.JoinProgress;
import dev.fanoutbench.support.Units;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The ConfigMap and the Indexed Job of a run.
 *
 * @param secret the name of the Secret that holds {@link #secretKeys}
 * @param cores the number of cores for each pod
 */
public record JobManifest(PodRun run, String image, String secret, int cores) {
  private static final String MOUNT = "/etc/fanout-bench";
  private static final int USER = 10_001;
  private static final int MAX_CORES = 64;
  private static final int DIRECT_MEGABYTES = 256;
  private static final int JVM_MEGABYTES = 192;

  /** Kernel memory for sockets counts against a pod's memory limit. */
  private static final int KILOBYTES_PER_SOCKET = 16;

  /** The worst-case time for all steps before and after publishing. */
  private static final Duration MARGIN = Duration.ofMinutes(15);

  /** How long a finished Job, and so its pods' logs, is kept. */
  private static final Duration TTL_AFTER_FINISHED = Duration.ofHours(1);

  public JobManifest {
    PodRun.checkName("--secret", secret);
    if (!image.matches("[\\w.:/@-]+")) {
      throw new IllegalArgumentException(
          "--image takes the name of an image, as in fanout-bench:1");
    }
    if (cores < 1 || cores > MAX_CORES) {
      throw new IllegalArgumentException("--cores takes 1 to " + MAX_CORES);
    }
  }

  public String yaml() {
    return YamlFile.write(List.of(configMap(), job()));
  }

  /** Returns the keys that the Secret must have. */
  public SortedSet<String> secretKeys() {
    SortedSet<String> keys = new TreeSet<>(run.target().variables());
    keys.add(
        run.publishesToRedis() ? ShardProgram.REDIS_VARIABLE : ShardProgram.CONTROL_URL_VARIABLE);
    return keys;
  }

  private Map<String, Object> configMap() {
    Map<String, String> data = new TreeMap<>();
    run.target().files().forEach((path, text) -> data.put(keyOf(path), text));
    return map("apiVersion", "v1", "kind", "ConfigMap", "metadata", metadata(), "data", data);
  }

  /** Returns the Job. A failed shard is not restarted, since its clients' history is lost. */
  private Map<String, Object> job() {
    return map(
        "apiVersion",
        "batch/v1",
        "kind",
        "Job",
        "metadata",
        metadata(),
        "spec",
        map(
            "completionMode",
            "Indexed",
            "completions",
            run.shards(),
            "parallelism",
            run.shards(),
            "backoffLimit",
            0,
            "activeDeadlineSeconds",
            deadline().toSeconds(),
            "ttlSecondsAfterFinished",
            TTL_AFTER_FINISHED.toSeconds(),
            "template",
            map("metadata", map("labels", labels()), "spec", pod())));
  }

  private Map<String, Object> pod() {
    List<Map<String, Object>> items =
        run.target().files().keySet().stream()
            .map(path -> map("key", keyOf(path), "path", path))
            .toList();
    return map(
        "restartPolicy",
        "Never",
        "automountServiceAccountToken",
        false,
        "enableServiceLinks",
        false,
        "securityContext",
        map(
            "runAsNonRoot",
            true,
            "runAsUser",
            USER,
            "runAsGroup",
            USER,
            "seccompProfile",
            map("type", "RuntimeDefault")),
        "containers",
        List.of(container()),
        "volumes",
        List.of(
            map("name", "target", "configMap", map("name", run.name(), "items", items)),
            map("name", "tmp", "emptyDir", map("sizeLimit", "1Gi"))));
  }

  /** Returns the container. It has no CPU limit, since throttling would show as latency. */
  private Map<String, Object> container() {
    String memory = memoryMegabytes() + "Mi";
    return map(
        "name",
        "shard",
        "image",
        image,
        "args",
        List.of(
            "shard",
            "--name=" + run.name(),
            "--count=" + run.shards(),
            "--plan=" + run.plan(),
            "--wait=" + Units.format(run.waitTimeout()),
            "--target=" + MOUNT + "/" + TargetFileBundle.FILE_NAME),
        "env",
        environment(),
        "resources",
        map("requests", map("cpu", cores, "memory", memory), "limits", map("memory", memory)),
        "securityContext",
        map(
            "allowPrivilegeEscalation",
            false,
            "readOnlyRootFilesystem",
            true,
            "capabilities",
            map("drop", List.of("ALL"))),
        "volumeMounts",
        List.of(
            map("name", "target", "mountPath", MOUNT, "readOnly", true),
            map("name", "tmp", "mountPath", "/tmp")));
  }

  private List<Map<String, Object>> environment() {
    String options =
        "-Xms%1$sm -Xmx%1$sm -XX:MaxDirectMemorySize=%2$sm -XX:ActiveProcessorCount=%3$s"
            .formatted(heapMegabytes(), DIRECT_MEGABYTES, cores);
    List<Map<String, Object>> variables =
        new ArrayList<>(List.of(map("name", "JAVA_OPTS", "value", options)));
    SortedSet<String> keys = new TreeSet<>(secretKeys());
    keys.add(ShardProgram.CONTROL_URL_VARIABLE);
    for (String key : keys) {
      variables.add(
          map(
              "name",
              key,
              "valueFrom",
              map(
                  "secretKeyRef",
                  map("name", secret, "key", key, "optional", !secretKeys().contains(key)))));
    }
    return variables;
  }

  private Duration deadline() {
    SettingValues values = run.variant().values();
    return run.waitTimeout()
        .plus(JoinProgress.rampUpTime(values.get(LoadSection.CLIENTS)))
        .plus(LoadSection.traffic(values).length())
        .plus(ReconnectSection.reconnect(values).longestWait())
        .plus(run.target().target().quiet())
        .plus(MARGIN);
  }

  private int heapMegabytes() {
    return ShardProgram.heapMegabytes(run.variant().values(), run.shards());
  }

  private int memoryMegabytes() {
    int sockets = LoadSection.clientsPerShard(run.variant().values(), run.shards());
    return heapMegabytes()
        + DIRECT_MEGABYTES
        + JVM_MEGABYTES
        + sockets * KILOBYTES_PER_SOCKET / 1024;
  }

  private Map<String, Object> metadata() {
    return map("name", run.name(), "labels", labels());
  }

  private Map<String, Object> labels() {
    return map("app.kubernetes.io/name", "fanout-bench", "app.kubernetes.io/instance", run.name());
  }

  private static String keyOf(String path) {
    return path.equals(TargetFileBundle.FILE_NAME) ? path : "ca.pem";
  }

  /** Builds an ordered map from alternating keys and values. */
  private static Map<String, Object> map(Object... keysAndValues) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      map.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return map;
  }
}
