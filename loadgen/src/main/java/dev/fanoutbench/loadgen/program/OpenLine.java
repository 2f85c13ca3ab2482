package dev.fanoutbench.loadgen.program;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.loadgen.client.ClientRecorder;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.client.ReconnectPolicy;
import dev.fanoutbench.reports.files.ResultJson;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes the line that tells a program to open a client. */
final class OpenLine {
  private static final Pattern AUTHORITY = Pattern.compile("://([^/?#]*)");

  private OpenLine() {}

  /** Returns the line. Its URL is that of {@code node}, or leads to the proxy if there is one. */
  static String of(
      LoadContext context, ClientRecorder recorder, NodeEndpoint node, OptionalInt proxyPort) {
    int client = recorder.client();
    String roomName = context.rooms().get(recorder.firstRoom());
    Map<String, String> placeholders = context.config().placeholdersOf(client, roomName);
    String url = node.fill(node.url(), placeholders);
    ObjectNode line = ResultJson.MAPPER.createObjectNode();
    line.put("client", client)
        .put("do", "open")
        .put("url", proxyPort.isPresent() ? atProxy(url, proxyPort.getAsInt()) : url);
    ArrayNode rooms = line.putArray("rooms");
    recorder.active().forEach(room -> rooms.add(room.roomName()));
    if (placeholders.containsKey(Placeholders.TOKEN)) {
      line.put("token", placeholders.get(Placeholders.TOKEN));
    }
    ReconnectPolicy policy = context.reconnect();
    line.putObject("reconnect")
        .put("delay_ms", policy.delay().toMillis())
        .put("jitter", policy.jitter())
        .put("backoff", policy.backoff())
        .put("max_delay_ms", policy.maxDelay().toMillis())
        .put("resume", policy.resume());
    return line.toString();
  }

  /** Keeps the name localhost, for which the server may have a certificate. */
  private static String atProxy(String url, int port) {
    Matcher authority = AUTHORITY.matcher(url);
    return authority.replaceFirst(
        found ->
            (found.group(1).matches("(?i)localhost(:.*)?") ? "://localhost:" : "://127.0.0.1:")
                + port);
  }
}
