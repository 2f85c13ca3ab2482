package dev.fanoutbench.redis;

import static java.util.Objects.requireNonNull;

/** A command that did not succeed, and how much is known about its effect. */
public final class RedisFailure extends RuntimeException {
  /** How far the command got. */
  public enum Kind {
    /** The command never left this process. */
    NOT_SENT,
    /** Redis answered with an error, which is the message. */
    REJECTED,
    /** The command was sent and no reply or no confirmation came, so it may have run. */
    UNANSWERED
  }

  private static final String UNCONFIRMED = "too few replicas have confirmed: ";

  private final Kind kind;

  public RedisFailure(Kind kind, String message) {
    super(message, null, false, false);
    this.kind = kind;
  }

  /** Returns the failure of a command that has run, but whose {@link Confirmation} failed. */
  static RedisFailure unconfirmed(String cause) {
    return new RedisFailure(Kind.UNANSWERED, UNCONFIRMED + cause);
  }

  /** Whether the master has answered, and only its replicas have not. */
  public boolean lacksReplicas() {
    return reason().startsWith(UNCONFIRMED);
  }

  public Kind kind() {
    return kind;
  }

  public String reason() {
    return requireNonNull(getMessage());
  }

  /** Whether the command may have had its effect, because it was sent and no answer came. */
  public boolean mayHaveRun() {
    return kind == Kind.UNANSWERED;
  }

  /** Whether Redis answered with an error that has this prefix. */
  public boolean is(String errorStart) {
    return kind == Kind.REJECTED && reason().startsWith(errorStart);
  }
}
