package dev.fanoutbench.reports.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The index of a suite: several scenarios that run one after another.
 *
 * @param scenarios the names of all planned scenarios; each has a subfolder of that name
 */
public record SuiteResult(int format, List<String> scenarios, @Nullable String command) {}
