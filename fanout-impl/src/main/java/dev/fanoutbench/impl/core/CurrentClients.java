package dev.fanoutbench.impl.core;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The clients that get a partition's frames as they come. Belongs to the partition's loop. */
final class CurrentClients {
  private final Map<ClientSession, ClientSubscription> subscriptions = new LinkedHashMap<>();

  /** A copy of the keys, as walking the map costs a cache miss per client. Null after a change. */
  private ClientSession @Nullable [] sessions;

  void add(ClientSubscription subscription) {
    subscriptions.put(subscription.client(), subscription);
    sessions = null;
  }

  void remove(ClientSubscription subscription) {
    subscriptions.remove(subscription.client(), subscription);
    sessions = null;
  }

  ClientSubscription subscriptionOf(ClientSession client) {
    return requireNonNull(subscriptions.get(client));
  }

  int size() {
    return subscriptions.size();
  }

  /** Returns a snapshot, which must not be modified. */
  ClientSession[] sessions() {
    if (sessions == null) {
      sessions = subscriptions.keySet().toArray(ClientSession[]::new);
    }
    return sessions;
  }
}
