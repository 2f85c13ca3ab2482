package dev.fanoutbench.reports.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Why a client did not get a message. */
public enum Cause {
  AWAY("while clients were away"),
  CONNECTED("while clients were connected"),
  SEAM("at the seam of a resume"),
  TRIMMED("because they were trimmed from the stream"),
  REDIS("because Redis lost them after it had acknowledged them"),
  UNEXPLAINED("for a reason that the evidence does not decide");

  private final String phrase;

  Cause(String phrase) {
    this.phrase = phrase;
  }

  /** Completes "messages were lost…". */
  public String phrase() {
    return phrase;
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
