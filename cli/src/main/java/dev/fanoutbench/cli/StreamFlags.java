package dev.fanoutbench.cli;

import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.driver.RedisDriver;
import dev.fanoutbench.reports.files.ResultJson;
import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.reports.view.Phrases;
import dev.fanoutbench.support.command.RedisUrlOption;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags shared by the commands that work on the user's own Redis. */
final class StreamFlags {
  /** A command's work on the Redis session. Returns the exit code. */
  interface Action {
    int run(RoutingSession session) throws IOException;
  }

  @Mixin final RedisUrlOption redis = new RedisUrlOption();

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  int withSession(Action action) throws IOException {
    try (RedisClient server = RedisDriver.JEDIS.connectToAnyRole(redis.url());
        RoutingSession session = server.session()) {
      return action.run(session);
    } catch (RedisFailure failure) {
      throw new IOException(
          failure.is("WRONGTYPE")
              ? "that key holds something other than a stream"
              : "Redis failed the command: " + failure.reason(),
          failure);
    }
  }

  /** Prints the value with {@code --json}, or else the lines, without control characters. */
  void print(Object value, List<String> lines) throws IOException {
    if (json) {
      System.out.writeBytes(
          ResultJson.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(value));
      System.out.println();
    } else {
      lines.forEach(line -> System.out.println(Phrases.printable(line)));
    }
  }

  static String formatBytes(long bytes) {
    int power = bytes < 1024 ? 0 : Math.min(4, (int) (Math.log((double) bytes) / Math.log(1024)));
    return power == 0
        ? bytes + " bytes"
        : NumberFormats.decimal((double) bytes / Math.pow(1024, power))
            + " "
            + "KMGT".charAt(power - 1)
            + "B";
  }
}
