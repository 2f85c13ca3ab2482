package dev.fanoutbench.reports.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.reports.result.PlanResult;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.result.SuiteResult;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;

/** The folder of one result. Reports are rendered from its files alone. */
public record ResultFolder(Path path) {
  public static final String RESULT_FILE = "result.json";
  public static final String SUITE_FILE = "survey.json";
  public static final String PLAN_FILE = "plan.json";
  private static final String HISTORY_FILE = "history.json.gz";
  private static final String RUNS_FOLDER = "runs";
  private static final int MAX_SLUG_CHARS = 60;

  /** Streams the content of a file that may be too large to hold in memory. */
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Converts a name to a form that is safe in a file name. */
  public static String slug(String name) {
    String slug = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    return slug.substring(0, Math.min(slug.length(), MAX_SLUG_CHARS)).replaceAll("^-|-$", "");
  }

  /** Creates the folder of one run, and returns its path relative to this folder. */
  public String newRunFolder(int number, String variant) throws IOException {
    String folder = RUNS_FOLDER + "/" + number + "-" + slug(variant);
    Files.createDirectories(path.resolve(folder));
    return folder;
  }

  public void save(RunResult run, LatencyLog latencies, History history) throws IOException {
    HdrFiles.write(folderOf(run), latencies);
    try (var out =
        new FastGzipOutputStream(Files.newOutputStream(folderOf(run).resolve(HISTORY_FILE)))) {
      ResultJson.MAPPER.writeValue(
          out,
          new History(
              history.format(), () -> new PrefetchingIterator<>(history.clients().iterator())));
    }
  }

  /** Saves histograms that belong to no run, in a folder from {@link #newRunFolder}. */
  public void save(String folder, LatencyLog latencies) throws IOException {
    HdrFiles.write(path.resolve(folder), latencies);
  }

  public void save(ScenarioResult result) throws IOException {
    writeJson(RESULT_FILE, result);
  }

  public void save(SuiteResult suite) throws IOException {
    writeJson(SUITE_FILE, suite);
  }

  public void save(PlanResult plan) throws IOException {
    writeJson(PLAN_FILE, plan);
  }

  void writeJson(String name, Object value) throws IOException {
    var unused =
        replace(
            name,
            out -> {
              ResultJson.MAPPER
                  .writerWithDefaultPrettyPrinter()
                  .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                  .writeValue(out, value);
              out.write('\n');
            });
  }

  public Path write(String name, String text) throws IOException {
    return replace(name, out -> out.write(text.getBytes(UTF_8)));
  }

  /** Replaces a file atomically, so that an interrupt never leaves it half written. */
  public Path replace(String name, Content content) throws IOException {
    Path partial = path.resolve("." + name + "." + UUID.randomUUID());
    try {
      try (OutputStream out = Files.newOutputStream(partial)) {
        content.writeTo(out);
      }
      return Files.move(partial, path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  public boolean hasFile(String name) {
    return Files.isRegularFile(path.resolve(name));
  }

  /** Returns the subfolder of one scenario of a suite. */
  public ResultFolder scenarioFolder(String scenario) {
    return new ResultFolder(path.resolve(slug(scenario)));
  }

  public SuiteResult suite() throws IOException {
    return ResultJson.read(
        path.resolve(SUITE_FILE), "scenarios", SavedFileSchemas.SUITE, SuiteResult.class);
  }

  public PlanResult plan() throws IOException {
    return ResultJson.read(
        path.resolve(PLAN_FILE), "designs", SavedFileSchemas.PLAN, PlanResult.class);
  }

  public ScenarioResult result() throws IOException {
    Path file = path.resolve(RESULT_FILE);
    if (!hasFile(RESULT_FILE)) {
      throw new IOException(path + " holds no " + RESULT_FILE);
    }
    return read(file);
  }

  /** Reads a file in the format of {@code result.json}, whatever its name. */
  public static ScenarioResult read(Path file) throws IOException {
    return ResultJson.read(file, "runs", SavedFileSchemas.RESULT, ScenarioResult.class);
  }

  public LatencyLog latencies(RunResult run) throws IOException {
    return HdrFiles.read(folderOf(run), run.latencyMs().count());
  }

  public List<History.Client> history(RunResult run) throws IOException {
    List<History.Client> clients = new ArrayList<>();
    readHistory(run, clients::add);
    return clients;
  }

  /** Reads a run's history one client at a time, with all of that client's subscriptions. */
  public void readHistoryByClient(RunResult run, Consumer<List<History.Client>> action)
      throws IOException {
    List<History.Client> own = new ArrayList<>();
    readHistory(
        run,
        next -> {
          if (!own.isEmpty() && own.get(0).client() != next.client()) {
            action.accept(List.copyOf(own));
            own.clear();
          }
          own.add(next);
        });
    if (!own.isEmpty()) {
      action.accept(own);
    }
  }

  /** Streams a run's history one client at a time, in the same order on every call. */
  public void readHistory(RunResult run, Consumer<History.Client> action) throws IOException {
    Path file = folderOf(run).resolve(HISTORY_FILE);
    try (InputStream compressed = Files.newInputStream(file);
        InputStream in = new GZIPInputStream(compressed, 64 << 10)) {
      ResultJson.readEach(
          in, "clients", SavedFileSchemas.HISTORY_CLIENT, History.Client.class, action);
    } catch (NoSuchFileException e) {
      throw new IOException(file + " is missing", e);
    } catch (AccessDeniedException e) {
      throw new IOException("no permission to read " + file, e);
    } catch (IOException e) {
      throw ResultJson.damaged(file, e);
    }
  }

  private Path folderOf(RunResult run) {
    return path.resolve(run.folder());
  }
}
