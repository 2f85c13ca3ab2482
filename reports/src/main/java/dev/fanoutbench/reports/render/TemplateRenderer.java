package dev.fanoutbench.reports.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fanoutbench.reports.files.ResultJson;
import dev.fanoutbench.reports.view.LineCharts;
import dev.fanoutbench.reports.view.Table;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;

/**
 * Renders the HTML and SVG templates, and holds their helper methods. The templates escape every
 * value except {@link #styles}, {@link #scripts} and {@link #scriptJson}, which are inlined so that
 * a page is one file that needs no network.
 */
public final class TemplateRenderer {
  public static final int MAX_ROWS = 400;
  public static final int MAX_WARNINGS = 50;
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

  private TemplateRenderer() {}

  static String render(String template, Object model) {
    StringOutput text = new StringOutput();
    TemplateEngine.createPrecompiled(
            null, ContentType.Html, null, "dev.fanoutbench.reports.templates")
        .render(template, model, text);
    return text.toString().stripLeading();
  }

  public static String styles() {
    return resource(UPLOT + "uPlot.min.css") + resource("report.css");
  }

  public static String scripts() {
    return resource(UPLOT + "uPlot.iife.min.js")
        + resource("charts.js")
        + resource("tips.js")
        + resource("tables.js")
        + resource("timelines.js");
  }

  /** Returns JSON for a script element, escaped so that no text in it can close the element. */
  public static String scriptJson(Object value) {
    return ResultJson.MAPPER.valueToTree(value).toString().replace("<", "\\u003c");
  }

  public static String json(LineCharts.Chart chart) {
    return ResultJson.MAPPER.valueToTree(chart).toString();
  }

  public static String percent(double share) {
    return String.format(Locale.ROOT, "%.2f%%", 100 * share);
  }

  /** Returns the CSS classes of a table cell. */
  public static String cellClass(Table table, int column, String cell) {
    boolean alarming = column > 0 && cell.matches(".*(FAILED|NOT VALID|REGRESSED)");
    return (table.isText(column) ? "text" : "number") + (alarming ? " alarm" : "");
  }

  private static String resource(String name) {
    try (InputStream in = requireNonNull(TemplateRenderer.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
