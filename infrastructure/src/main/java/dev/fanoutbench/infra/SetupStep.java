package dev.fanoutbench.infra;

import dev.fanoutbench.support.EnumNames;

/** The steps of a run's set-up. A set-up error names the step that failed. */
public enum SetupStep {
  START,
  CONNECT,
  SUBSCRIBE,
  FIRST_PROBE;

  public SetupException failed(String cause) {
    return new SetupException(
        "set-up failed at the step \"" + EnumNames.of(this).replace('-', ' ') + "\": " + cause);
  }
}
