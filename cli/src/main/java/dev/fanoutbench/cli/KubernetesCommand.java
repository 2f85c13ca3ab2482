package dev.fanoutbench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.experiments.kubernetes.JobManifest;
import dev.fanoutbench.support.command.HelpOption;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fanout-bench kubernetes}. */
@Command(
    name = "kubernetes",
    description = "Prints a Job whose pods load a running server. collect coordinates the run.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExample:",
      "  fanout-bench kubernetes steady --target chat.yaml --clients 100000 \\",
      "    --shards 10 --image fanout-bench:1 | kubectl apply -f -"
    })
final class KubernetesCommand implements Callable<Integer> {
  @Mixin final PodFlags pods = new PodFlags();

  @Option(
      names = "--image",
      required = true,
      order = 0,
      paramLabel = "IMAGE",
      description = "Built from this project's Dockerfile.")
  private String image = "";

  @Option(
      names = "--secret",
      order = 15,
      paramLabel = "NAME",
      description =
          "The Secret with the Redis URLs and the target's variables. Default: fanout-bench.")
  private String secret = "fanout-bench";

  @Option(
      names = "--cores",
      order = 16,
      paramLabel = "N",
      description = "For each pod. Default: 2.")
  private int cores = 2;

  @Spec
  @SuppressWarnings("NullAway.Init") // picocli fills it in.
  private CommandSpec command;

  @Mixin final HelpOption help = new HelpOption();

  @Override
  public Integer call() throws IOException {
    JobManifest manifest = new JobManifest(pods.read(), image, secret, cores);
    System.out.writeBytes(manifest.yaml().getBytes(UTF_8));
    System.out.flush();
    System.err.printf(
        "The Secret %s must have the keys %s. Apply the manifest, and then:%n  %s %s URL%n",
        secret,
        String.join(", ", manifest.secretKeys()),
        CommandLineText.of("collect", command, Set.of("--image", "--secret", "--cores")),
        manifest.run().publishesToRedis() ? "--redis" : "--shard-redis");
    if (manifest.run().publishesToRedis()) {
      System.err.println(
          "If the Secret also has SHARD_REDIS_URL, the shards coordinate through it: add --shard-redis URL.");
    }
    return 0;
  }
}
