package dev.fanoutbench.reports.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Several scenarios, played one after another.
 *
 * @param scenarios all that were to be played; each has a folder of its name within the survey's
 */
public record SuiteResult(int format, List<String> scenarios, @Nullable String command) {}
