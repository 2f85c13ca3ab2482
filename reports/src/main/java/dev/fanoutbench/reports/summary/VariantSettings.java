package dev.fanoutbench.reports.summary;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The effective settings of one variant: its own, with the saved scenario's as a fallback. */
public record VariantSettings(Map<String, Object> scenario, Map<String, Object> own) {
  private static final Pattern TIME = Pattern.compile("(\\d+)(d|h|m|s|ms|us|ns)");
  private static final Map<String, Double> UNIT_MS =
      Map.of("d", 864e5, "h", 36e5, "m", 6e4, "s", 1e3, "ms", 1.0, "us", 1e-3, "ns", 1e-6);

  /** Returns a setting as a number, or in milliseconds if it is a time; NaN if it is absent. */
  public double number(String key) {
    Object value = find(key).orElse("");
    if (value instanceof Number number) {
      return number.doubleValue();
    }
    Matcher time = TIME.matcher(value.toString());
    return time.matches()
        ? Double.parseDouble(time.group(1)) * UNIT_MS.getOrDefault(time.group(2), Double.NaN)
        : Double.NaN;
  }

  /** Returns when the last message was due, measured from the start of warm-up. */
  public double publishingEndMs() {
    return number("warmup") + number("duration");
  }

  /** Whether all faults act on clients, so that none of them can stop a publish. */
  public boolean hasOnlyClientFaults() {
    return scenario.get("faults") instanceof List<?> faults
        && faults.stream()
            .allMatch(
                each ->
                    each instanceof Map<?, ?> fault
                        && String.valueOf(fault.get("fault")).endsWith("-clients"));
  }

  private Optional<Object> find(String key) {
    return Stream.concat(Stream.of(own, scenario), scenario.values().stream())
        .flatMap(
            section ->
                section instanceof Map<?, ?> values
                    ? Stream.<Object>ofNullable(values.get(key))
                    : Stream.empty())
        .findFirst();
  }
}
