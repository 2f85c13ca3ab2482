package dev.fanoutbench.integration.browser;

import static dev.fanoutbench.reports.ResultFixture.client;
import static dev.fanoutbench.reports.ResultFixture.range;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.History.Fate;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.reports.ResultFixture;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.render.ClientExplanation;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.remote.RemoteWebDriver;

/** {@code report.html}, opened from a file with no network in reach. */
@EnabledIf(
    value = "dev.fanoutbench.integration.browser.Chromium#isInstalledOrRequired",
    disabledReason = Chromium.MISSING)
class ReportPageIT {
  private static final String MARKUP = "</script><img src=x onerror=\"document.title='run'\">";

  @TempDir static Path path;
  private static ProcessWorkspace workspace;
  private static RemoteWebDriver browser;

  @BeforeAll
  static void renderAndStartChromium() throws Exception {
    ResultFixture fixture = new ResultFixture(path);
    fixture.name = MARKUP;
    List<History.Client> clients =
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
            .collect(toCollection(ArrayList::new));
    History.Close close = new History.Close(History.Closer.SERVER, 4008, MARKUP, null);
    clients.set(
        9999,
        new History.Client(
            9999,
            MARKUP,
            List.of(new History.Connection(MARKUP, 0, 9950.0, false, close)),
            List.of(),
            List.of(range(0, 99, Fate.LIVE)),
            List.of(),
            null,
            null));
    fixture.history = clients;
    Tally lossy = new Tally(48_000_000, 45_000_000, 3_000_000, 3_000_000, 0, 0, 0, 2, 2, 0, 0);
    fixture.add(MARKUP, lossy, 1).add("streams", ResultFixture.CLEAN, 2).render();
    workspace = new ProcessWorkspace();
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
    browser.get("about:blank");
    browser.manage().window().setSize(new Dimension(width, 900));
    browser.get(path.resolve("report.html").toUri().toString());
  }

  /** Waits for the timelines of a client, and returns their text on one line. */
  private static String timelinesOf(int client) {
    WebElement timelines = browser.findElement(By.id("story"));
    await().until(() -> timelines.getText().contains("client " + client + " in "));
    return timelines.getText().replaceAll("\\s+", " ");
  }

  /** Presses Tab until the focus is on an element that matches. */
  private static void tabTo(String selector) {
    String focused = "return document.activeElement.matches(arguments[0])";
    for (int presses = 0; !(boolean) browser.executeScript(focused, selector); presses++) {
      assertThat(presses).as("presses of Tab to reach " + selector).isLessThan(30);
      type(Keys.TAB);
    }
  }

  private static void type(CharSequence... keys) {
    new Actions(browser).sendKeys(keys).perform();
  }

  /** Opens the report in a phone-sized iframe, since a window cannot be made that narrow. */
  private static void openOnAPhone() throws IOException {
    Path frame = path.resolve("phone.html");
    Files.writeString(frame, "<iframe src=report.html width=375 height=700></iframe>");
    browser.get(frame.toUri().toString());
    browser.switchTo().frame(0);
    assertThat(browser.executeScript("return innerWidth")).isEqualTo(375L);
  }

  @Test
  void theKeyboardOpensAnyClientsTimelineAsExplainPrintsIt() throws IOException {
    open(1200);
    tabTo("#find-story input");
    type("4242", Keys.ENTER);
    String shown = timelinesOf(4242);
    String printed = ClientExplanation.of(new ResultFolder(path), 4242, "streams", false);
    assertThat(shown)
        .contains("7.000 s lost 1 message lost silently: no. 70")
        .endsWith(printed.substring(printed.indexOf("streams")).replaceAll("\\s+", " ").strip());
    assertThat(browser.switchTo().activeElement().getTagName()).isEqualTo("h3");
    assertThat(Files.size(path.resolve("report.html"))).isLessThan(1_000_000);
  }

  @Test
  void theKeyboardFollowsAWorstServedClientToItsTimeline() {
    open(1200);
    tabTo("td a");
    type(Keys.TAB, Keys.ENTER);
    assertThat(timelinesOf(1)).contains("In room-1, owed 100 messages");
    assertThat(browser.switchTo().activeElement().getText()).startsWith("client 1 in " + MARKUP);
  }

  @Test
  void aUrlFragmentOpensATimelineInWhichAServersTextIsEscaped() {
    open(1200);
    browser.get(browser.getCurrentUrl() + "#client-9999/1-streams");
    browser.navigate().refresh();
    assertThat(timelinesOf(9999))
        .contains("In " + MARKUP, "by " + MARKUP + ", code 4008: \"</script>");
    assertThat(browser.switchTo().activeElement().getText()).contains("1-streams");
    assertThat(browser.findElements(By.tagName("img"))).isEmpty();
  }

  @Test
  void anUnknownClientNumberIsReported() {
    open(1200);
    browser.findElement(By.name("client")).sendKeys("10000", Keys.ENTER);
    assertThat(timelinesOf(10_000)).contains("This run has no client 10000.");
  }

  @Test
  void onAPhoneTheLostColumnIsInViewInEveryTable() throws IOException {
    openOnAPhone();
    List<WebElement> headers = browser.findElements(By.xpath("//th[.='lost']"));
    assertThat(headers).hasSizeGreaterThanOrEqualTo(2);
    for (WebElement header : headers) {
      assertThat(header.getRect().getX() + header.getRect().getWidth()).isLessThan(375 - 16);
      String under =
          "const th = arguments[0]; return th.closest('table').rows[1].cells[th.cellIndex].textContent";
      assertThat(browser.executeScript(under, header)).isEqualTo("3,000,000");
    }
  }

  @Test
  void onAPhoneHiddenColumnsAreCountedAndTheKeyboardReachesThem() throws IOException {
    openOnAPhone();
    WebElement hint = browser.findElement(By.className("more-columns"));
    assertThat(hint.getText()).matches("\\d+ more columns →");
    WebElement table = browser.findElement(By.className("scroll"));
    await()
        .until(
            () -> {
              table.sendKeys(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT);
              return hint.getText().matches("← \\d+ more columns");
            });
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
  void markupInANameIsEscaped() {
    open(1200);
    assertThat(browser.getTitle()).startsWith(MARKUP);
    assertThat(browser.findElements(By.tagName("img"))).isEmpty();
    assertThat(browser.findElement(By.className("u-legend")).getText()).contains(MARKUP);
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
