package dev.fanoutbench.reports.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fanoutbench.reports.files.Json;
import dev.fanoutbench.reports.result.Latency;
import dev.fanoutbench.reports.result.Result;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** {@code report.html}: one file that needs no network. */
public final class HtmlReport {
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
  private static final int POINTS_PER_NINE = 40;

  /** What the template shows. Only {@code styles} and {@code scripts} go in unescaped. */
  public record Page(
      String title,
      List<String> introduction,
      List<String> warnings,
      List<String> findings,
      List<Table> headline,
      List<Table> details,
      String chartJson,
      String styles,
      String scripts) {}

  private record Curve(String name, List<@Nullable Double> ms) {}

  private record Chart(List<Double> nines, List<Curve> curves) {}

  private HtmlReport() {}

  static String of(Findings findings, Tables tables) throws IOException {
    Result result = findings.result();
    Page page =
        new Page(
            result.name(),
            List.of(result.question(), result.setup()),
            findings.warnings(),
            findings.sentences(),
            tables.headline(),
            tables.details(),
            Json.MAPPER.writeValueAsString(chart(findings.variants())),
            resource(UPLOT + "uPlot.min.css") + resource("report.css"),
            resource(UPLOT + "uPlot.iife.min.js") + resource("percentiles.js"));
    StringOutput html = new StringOutput();
    TemplateEngine.createPrecompiled(
            null, ContentType.Html, null, "dev.fanoutbench.reports.templates")
        .render("report.jte", page, html);
    return html.toString();
  }

  /** A curve ends at the percentile of its own last sample. */
  private static Chart chart(List<Variant> variants) {
    long most =
        variants.stream().mapToLong(each -> each.latencies().getTotalCount()).max().orElse(1);
    List<Double> nines =
        IntStream.rangeClosed(0, (int) (Math.log10((double) Math.max(1, most)) * POINTS_PER_NINE))
            .mapToObj(point -> (double) point / POINTS_PER_NINE)
            .toList();
    List<Curve> curves = new ArrayList<>();
    for (Variant variant : variants) {
      Histogram nanos = variant.latencies();
      List<@Nullable Double> ms = new ArrayList<>();
      for (double x : nines) {
        double oneIn = Math.pow(10, x);
        ms.add(
            oneIn > nanos.getTotalCount()
                ? null
                : Math.max(0.001, Latency.millis(nanos.getValueAtPercentile(100 - 100 / oneIn))));
      }
      if (nanos.getTotalCount() > 0) {
        curves.add(new Curve(variant.name(), ms));
      }
    }
    return new Chart(nines, curves);
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = requireNonNull(HtmlReport.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
