package dev.fanoutbench.browser;

import static dev.fanoutbench.reports.Sketch.client;
import static dev.fanoutbench.reports.Sketch.range;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.reports.Sketch;
import dev.fanoutbench.reports.result.History.Fate;
import dev.fanoutbench.testbed.process.Workspace;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.remote.RemoteWebDriver;

/** {@code report.html}, opened from a file with no network in reach. */
@EnabledIf(
    value = "dev.fanoutbench.browser.Chromium#isInstalledOrRequired",
    disabledReason = Chromium.MISSING)
class ReportPageTest {
  private static final String NASTY = "</script><img src=x onerror=\"document.title='run'\">";

  @TempDir static Path path;
  private static Workspace workspace;
  private static RemoteWebDriver browser;

  @BeforeAll
  static void renderAndStartChromium() throws Exception {
    Sketch sketch = new Sketch(path);
    sketch.name = NASTY;
    sketch.history =
        IntStream.range(0, 10_000)
            .mapToObj(
                number ->
                    client(
                        number,
                        "room-" + number % 100,
                        number == 4242
                            ? List.of(
                                range(0, 69, Fate.LIVE),
                                range(70, 70, Fate.LOST_SILENTLY),
                                range(71, 99, Fate.LIVE))
                            : List.of(range(0, 99, Fate.LIVE))))
            .toList();
    sketch.add(NASTY, Sketch.LOSSY, 1).add("streams", Sketch.CLEAN, 2).render();
    workspace = new Workspace();
    browser = Chromium.start(workspace);
  }

  @AfterAll
  static void stopChromium() {
    try (var unused = workspace) {
      if (browser != null) {
        browser.quit();
      }
    }
  }

  private static void open(int width) {
    browser.manage().window().setSize(new Dimension(width, 900));
    browser.get(path.resolve("report.html").toUri().toString());
  }

  @Test
  void everyChartIsDrawnAndNothingIsFetchedOrLogged() {
    open(1200);
    assertThat(browser.findElements(By.cssSelector("[data-chart] canvas"))).hasSize(6);
    assertThat(browser.executeScript("return performance.getEntriesByType('resource').length"))
        .isEqualTo(0L);
    assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
  }

  @Test
  void aNameStaysText() {
    open(1200);
    assertThat(browser.getTitle()).startsWith(NASTY);
    assertThat(browser.findElements(By.tagName("img"))).isEmpty();
    assertThat(browser.findElement(By.className("u-legend")).getText()).contains(NASTY);
  }

  @Test
  void oneLostMessageAmongAMillionIsSeenAndNamed() throws IOException {
    open(1200);
    WebElement map = browser.findElement(By.cssSelector(".maps > svg"));
    browser.executeScript("arguments[0].scrollIntoView()", map);
    BufferedImage picture =
        ImageIO.read(new ByteArrayInputStream(map.getScreenshotAs(OutputType.BYTES)));
    int[] pixels =
        picture.getRGB(0, 0, picture.getWidth(), picture.getHeight(), null, 0, picture.getWidth());
    assertThat(IntStream.of(pixels).filter(colour -> colour == 0xff8c1004).count())
        .isBetween(9L, 36L);

    new Actions(browser).moveToElement(map.findElement(By.className("lost_silently"))).perform();
    assertThat(browser.findElement(By.id("tip")).getText())
        .contains("1 message lost silently", "client 4242 in room-42: no. 70");
  }

  @Test
  void aNarrowWindowNeverScrollsSideways() {
    open(360);
    assertThat(
            browser.executeScript(
                "const page = document.documentElement; return page.scrollWidth - page.clientWidth"))
        .isEqualTo(0L);
  }
}
