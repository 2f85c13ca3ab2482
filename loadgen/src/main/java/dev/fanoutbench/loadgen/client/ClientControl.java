package dev.fanoutbench.loadgen.client;

import java.util.BitSet;

/** Lets a fault slow down or disconnect a run's clients, numbered from 0. Thread-safe. */
public interface ClientControl {
  int size();

  /** Limits the clients' read rate; 0 stalls them. Returns an action that lifts the limit. */
  Runnable throttle(BitSet selected, long bytesPerSecond);

  /** Disconnects the clients, and returns an action that reconnects them all at once. */
  Runnable disconnect(BitSet selected);

  /** Makes each client drop on its own. Returns an action that ends this, and brings all back. */
  Runnable makeFlaky(BitSet selected, Flakiness flakiness);
}
