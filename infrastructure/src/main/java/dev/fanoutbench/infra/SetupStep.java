package dev.fanoutbench.infra;

import dev.fanoutbench.support.EnumNames;

/** The steps of a run's set-up, of which a failure names one. */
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
