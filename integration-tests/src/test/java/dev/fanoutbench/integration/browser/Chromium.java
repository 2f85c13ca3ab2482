package dev.fanoutbench.integration.browser;

import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.Executables;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Starts the Chromium on PATH, headless and with only loopback in reach. */
final class Chromium {
  static final String MISSING =
      "needs chromium and chromedriver on PATH (apt install chromium chromium-driver)";

  private Chromium() {}

  /** In CI a missing browser is a failure, since nobody would notice the skip. */
  static boolean isInstalledOrRequired() {
    return System.getenv("CI") != null
        || (Executables.onPath("chromium").isPresent()
            && Executables.onPath("chromedriver").isPresent());
  }

  /**
   * Starts the browser. The workspace runs chromedriver, so that the browser cannot outlive this
   * JVM and Selenium has no driver to look for or download.
   */
  static RemoteWebDriver start(ProcessWorkspace workspace)
      throws IOException, InterruptedException {
    Path chromium = program("chromium");
    Path chromedriver = program("chromedriver");
    Path folder = workspace.newFolder("chromium");
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(chromium.toFile())
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--js-flags=--max-old-space-size=256",
                "--user-data-dir=" + folder.resolve("profile"));
    if ("root".equals(System.getProperty("user.name"))) {
      // Chromium refuses to start its sandbox as root.
      options.addArguments("--no-sandbox");
    }
    int port = FreePorts.next();
    ChildProcess driver =
        workspace.start(
            "chromedriver",
            List.of(chromedriver.toString(), "--port=" + port),
            Map.of(),
            folder.resolve("chromedriver.log"));
    driver.awaitReady(() -> FreePorts.accepts(port));
    return new RemoteWebDriver(
        URI.create("http://127.0.0.1:" + port).toURL(), options, /* enableTracing= */ false);
  }

  private static Path program(String name) {
    return Executables.onPath(name).orElseThrow(() -> new AssertionError(MISSING));
  }
}
