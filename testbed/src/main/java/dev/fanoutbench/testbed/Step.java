package dev.fanoutbench.testbed;

import dev.fanoutbench.impl.support.Names;

/** The steps of a run's set-up, of which a failure names one. */
public enum Step {
  START,
  CONNECT,
  SUBSCRIBE,
  FIRST_PROBE;

  public SetupException failed(String cause) {
    return new SetupException(
        "set-up failed at the step \"" + Names.of(this).replace('-', ' ') + "\": " + cause);
  }
}
