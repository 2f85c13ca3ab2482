package dev.fanoutbench.impl.api;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The handshake of a client, in which an {@link Authorizer} finds its credentials. */
public final class ClientRequest {
  private final Map<String, String> query;
  private final Map<String, List<String>> headers;

  ClientRequest(Map<String, String> query, Map<String, List<String>> headers) {
    this.query = query;
    this.headers = headers;
  }

  /** Returns the decoded value of a parameter in the URL's query; the last, if it is repeated. */
  public Optional<String> parameter(String name) {
    return Optional.ofNullable(query.get(name));
  }

  /** Returns the values of a header, whose name is case-insensitive. */
  public List<String> headers(String name) {
    return List.copyOf(headers.getOrDefault(name, List.of()));
  }
}
