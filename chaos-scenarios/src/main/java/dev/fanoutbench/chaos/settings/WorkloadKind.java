package dev.fanoutbench.chaos.settings;

import dev.fanoutbench.chaos.config.ParameterGrid;
import dev.fanoutbench.chaos.config.Setting;
import java.util.List;
import java.util.stream.Stream;

/** The type of load in a scenario: fan-out to clients, or jobs for workers. */
public enum WorkloadKind {
  FAN_OUT,
  JOBS;

  /** Returns the settings that do not apply to this kind. */
  public List<Setting<?>> unsupportedSettings() {
    if (this == FAN_OUT) {
      return JobsSection.SECTION.settings();
    }
    return Stream.<Setting<?>>concat(
            Stream.of(
                TopLevelSection.STRATEGY,
                TopLevelSection.SOCKETS,
                LoadSection.CLIENTS,
                LoadSection.ROOMS,
                LoadSection.TOPICS,
                LoadSection.PUBLISHERS,
                LoadSection.VIA,
                LoadSection.RETRY,
                NodeSection.MAX_AGE,
                NodeSection.ROUTES,
                NodeSection.CLIENT_BUFFER,
                NodeSection.DRAIN),
            Stream.of(ReconnectSection.SECTION, BalancerSection.SECTION)
                .flatMap(section -> section.settings().stream()))
        .toList();
  }

  public List<Setting<?>> supported(List<Setting<?>> settings) {
    return settings.stream().filter(setting -> !unsupportedSettings().contains(setting)).toList();
  }

  /** Returns the end of an error message about a feature that this kind does not support. */
  public String unsupportedSuffix() {
    return this == JOBS
        ? " has no meaning in a scenario of jobs"
        : " needs a scenario with a \"jobs:\" section";
  }

  /** Returns {@code JOBS} if the grid has any setting of the jobs section, else {@code FAN_OUT}. */
  public static WorkloadKind of(ParameterGrid grid) {
    return FAN_OUT.unsupportedSettings().stream().anyMatch(grid.given()::containsKey)
        ? JOBS
        : FAN_OUT;
  }
}
