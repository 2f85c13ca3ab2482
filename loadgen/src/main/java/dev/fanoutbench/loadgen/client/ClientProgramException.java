package dev.fanoutbench.loadgen.client;

/**
 * The user's client program failed, so what its clients lack says nothing about the server. It is
 * unchecked because it ends the pacer's and the probes' loops from within.
 */
public final class ClientProgramException extends RuntimeException {
  public ClientProgramException(String message) {
    super(message);
  }
}
