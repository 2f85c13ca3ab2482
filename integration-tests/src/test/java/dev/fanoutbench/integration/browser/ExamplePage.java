package dev.fanoutbench.integration.browser;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.remote.RemoteWebDriver;

/** The example page, opened as a file. */
record ExamplePage(RemoteWebDriver browser) {
  private static final Path FILE =
      Path.of("..", "examples", "browser", "index.html").toAbsolutePath().normalize();

  void open() {
    browser.get(FILE.toUri().toString());
  }

  void open(String room, String... nodes) {
    browser.get(
        FILE.toUri()
            + "?room="
            + URLEncoder.encode(room, UTF_8)
            + "&nodes="
            + URLEncoder.encode(String.join(",", nodes), UTF_8));
  }

  void publish(String text) {
    WebElement field = browser.findElement(By.id("text"));
    field.clear();
    field.sendKeys(text, Keys.ENTER);
  }

  String status() {
    return browser.findElement(By.id("status")).getText();
  }

  /** Returns the gap notices that are on the screen: not hidden, clipped or covered. */
  List<String> gapNoticesInView() {
    return strings(
        """
        return [...document.querySelectorAll('.gap, #missing-text')]
            .filter((notice) => {
              const box = notice.getBoundingClientRect();
              return [box.top + 2, box.bottom - 2].every(
                  (y) => document.elementFromPoint(box.left + box.width / 2, y) === notice);
            })
            .map((notice) => notice.textContent);
        """);
  }

  void click(String selector) {
    browser.findElement(By.cssSelector(selector)).click();
  }

  /** What the page says about the last publish. */
  String outcome() {
    return browser.findElement(By.id("outcome")).getText();
  }

  /** The messages and the notices of gaps, from the top. */
  List<String> rows() {
    return strings(
        "return [...document.querySelectorAll('#log .text, #log .gap')].map(e => e.textContent)");
  }

  Object run(String script, Object... arguments) {
    return browser.executeScript(script, arguments);
  }

  List<String> strings(String script) {
    return ((List<?>) run(script)).stream().map(String::valueOf).toList();
  }
}
