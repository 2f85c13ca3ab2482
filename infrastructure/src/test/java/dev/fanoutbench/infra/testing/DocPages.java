package dev.fanoutbench.infra.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The pages under docs/, so that tests can run what readers copy. */
public final class DocPages {
  private static final Pattern CODE_BLOCK = Pattern.compile("(?s)```\\w*\n(.*?)```");

  private DocPages() {}

  public static String page(String name) throws IOException {
    return Files.readString(Path.of("..", "docs", name));
  }

  /** Returns the first code block on a page that contains the text. */
  public static String block(String page, String text) throws IOException {
    return CODE_BLOCK
        .matcher(page(page))
        .results()
        .map(block -> block.group(1))
        .filter(code -> code.contains(text))
        .findFirst()
        .orElseThrow(() -> new AssertionError(page + " has no code with " + text));
  }
}
