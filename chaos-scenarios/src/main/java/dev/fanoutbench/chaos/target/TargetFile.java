package dev.fanoutbench.chaos.target;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.chaos.file.FileFormat;
import dev.fanoutbench.chaos.file.Form;
import dev.fanoutbench.chaos.file.Forms;
import dev.fanoutbench.chaos.file.Item;
import dev.fanoutbench.chaos.file.YamlFile;
import dev.fanoutbench.testbed.load.Publishing;
import dev.fanoutbench.testbed.protocol.Template;
import dev.fanoutbench.testbed.protocol.Words;
import dev.fanoutbench.testbed.targets.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Reads a target file, and refuses before anything starts whatever could not work. */
public final class TargetFile {
  /** The keys at the top of a target file. */
  public static final List<String> KEYS =
      List.of(
          FileFormat.KEY,
          "name",
          "command",
          "env",
          "files",
          "stop-signal",
          "subscribe",
          "urls",
          "kill",
          "stop",
          "start",
          "ready",
          "ready-timeout",
          "stop-timeout",
          "quiet",
          "protocol",
          "headers",
          "subprotocol",
          "join",
          "auth",
          "ca",
          "resume",
          "publish");

  private static final Form<String> NAME = Forms.text(".{1,60}", "one line of up to 60 characters");
  private static final Form<Duration> WAIT =
      Forms.duration(Duration.ofMillis(100), Duration.ofHours(1));
  private static final Duration USUAL_WAIT = Duration.ofSeconds(30);
  private static final Duration USUAL_QUIET = Duration.ofSeconds(2);

  private TargetFile() {}

  /** {@code environment} holds the values of the file's variables. */
  public static Target open(Path path, Map<String, String> environment) throws IOException {
    return read(path, YamlFile.open(path, "target"), environment);
  }

  /** Reads the target from {@code root}, the parsed content of the file at {@code path}. */
  public static Target read(Path path, Item root, Map<String, String> environment)
      throws IOException {
    return read(path, root, name -> environment.getOrDefault(name, ""));
  }

  static Target read(Path path, Item root, UnaryOperator<String> environment) throws IOException {
    FileFormat.check(root);
    Fields fields = Fields.of(root, KEYS);
    Path folder = requireNonNull(path.toAbsolutePath().getParent());
    Templates templates = new Templates(environment);
    Target.Nodes nodes = NodesPart.read(fields, folder, templates);
    boolean started = nodes instanceof Target.Started;
    List<String> words = started ? Templates.OF_A_PROCESS : Templates.OF_A_PLACE;
    List<String> roomWords = Templates.and(words, Words.ROOM);
    Optional<Template> ready =
        fields
            .find("ready")
            .filter(item -> !Templates.text(item).strip().equalsIgnoreCase("port"))
            .map(item -> templates.url(item, "http", words));
    Publishing publishing = PublishPart.read(fields, templates, roomWords);
    return new Target(
        fields.find("name", NAME).orElse(YamlFile.stem(path.toString())),
        path.toAbsolutePath(),
        nodes,
        ready,
        fields.find("ready-timeout", WAIT).orElse(started ? USUAL_WAIT : Duration.ofMinutes(1)),
        fields.find("stop-timeout", WAIT).orElse(started ? USUAL_WAIT : Duration.ofMinutes(2)),
        fields.find("quiet", WAIT).orElse(USUAL_QUIET),
        WirePart.read(fields, folder, templates, roomWords),
        publishing);
  }
}
