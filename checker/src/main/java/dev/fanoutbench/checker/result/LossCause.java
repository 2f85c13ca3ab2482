package dev.fanoutbench.checker.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;

/** Why a client did not get a message, or a job had no effect. */
public enum LossCause {
  AWAY("while clients were away"),
  CONNECTED("while clients were connected"),
  SEAM("because the server's resume skipped them, though the stream held them"),
  TRIMMED("because they were trimmed from the stream"),
  REDIS("because Redis lost them after it had acknowledged them"),
  UNSENT("between the producer's commit and Redis"),
  UNKEPT("because Pub/Sub keeps nothing for a worker that is away or dies"),
  ACKNOWLEDGED("because they were acknowledged without an effect"),
  UNEXPLAINED("for a reason that the evidence does not decide");

  public static final List<LossCause> OF_MESSAGES =
      List.of(AWAY, CONNECTED, SEAM, TRIMMED, REDIS, UNEXPLAINED);

  public static final List<LossCause> OF_JOBS =
      List.of(UNSENT, UNKEPT, ACKNOWLEDGED, TRIMMED, REDIS, UNEXPLAINED);

  private final String phrase;

  LossCause(String phrase) {
    this.phrase = phrase;
  }

  /** Returns the words that complete "messages were lost…". */
  public String phrase() {
    return phrase;
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
