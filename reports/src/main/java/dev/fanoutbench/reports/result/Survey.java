package dev.fanoutbench.reports.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Several scenarios, played one after another.
 *
 * @param scenarios the folders of all that were to be played, within the survey's own
 */
public record Survey(int format, List<String> scenarios, @Nullable String command) {}
