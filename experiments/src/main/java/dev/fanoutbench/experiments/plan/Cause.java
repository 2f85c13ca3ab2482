package dev.fanoutbench.experiments.plan;

import dev.fanoutbench.support.EnumNames;

/** Why a product's clients lose messages. */
enum Cause {
  NO_FAULT,
  DROPS,
  DEPLOYS,
  /** Absences that outlast the retention. */
  TRIMMING,
  FAILOVERS;

  @Override
  public String toString() {
    return EnumNames.of(this);
  }
}
