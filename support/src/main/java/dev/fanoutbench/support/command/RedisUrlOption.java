package dev.fanoutbench.support.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --redis} option of the commands that use the user's own Redis. */
public final class RedisUrlOption {
  @Option(
      names = "--redis",
      paramLabel = "URL",
      description =
          "The Redis URL. Default: the environment variable REDIS_URL, which keeps a password off the command line.")
  private @Nullable String given;

  public String url() {
    String url = given == null ? System.getenv("REDIS_URL") : given;
    if (url == null) {
      throw new IllegalArgumentException("give --redis URL, or set REDIS_URL");
    }
    return url;
  }
}
