package dev.fanoutbench.loadgen.protocol;

import dev.fanoutbench.infra.template.Template;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A user's program that holds real clients.
 *
 * @param folder the program's working folder
 * @param env its extra environment variables
 * @param proxied whether its clients connect to the harness's proxy, and not to the one URL given
 */
public record ClientProgram(
    List<Template> command, Path folder, Map<String, Template> env, boolean proxied) {
  public List<String> words() {
    return command.stream().map(word -> word.fill()).toList();
  }
}
