package dev.fanoutbench.impl.core;

import java.util.List;
import java.util.Map;

/** Decides what each client may do. Called on the client's loop, and may throw. */
public interface AccessControl {
  AccessControl OPEN = (query, headers) -> Rights.ALL;

  /** Returns the rights of a client with this handshake. Header names are case-insensitive. */
  Rights rightsOf(Map<String, String> query, Map<String, List<String>> headers);

  /** The rights of one connection. */
  interface Rights {
    Rights ALL = (room, publishes) -> true;

    /** Whether the client may publish to a room or, if {@code publishes} is false, join it. */
    boolean allows(String room, boolean publishes);
  }
}
