package dev.fanoutbench.experiments.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.java_websocket.client.WebSocketClient;
import org.java_websocket.handshake.ServerHandshake;

/**
 * A client program for a {@link LossyServer}, which misbehaves from message 40 on as it is told.
 * Its lines are unusual but legal: CRLF, blank lines, extra members, and data as a JSON object.
 */
final class ScriptedClientProgram extends WebSocketClient {
  enum Manner {
    SOUND,
    EXITS,
    HANGS,
    LAGS,
    FLOODS,
    LOGS,
    FORGETS_A_CLIENT,
    LINGERS
  }

  private static final Pattern OPEN = Pattern.compile("\"client\":(\\d+).*\"url\":\"([^\"]+)\"");
  private static final Pattern MESSAGE_40 = Pattern.compile("Zq\\p{XDigit}{12}0000028");

  private final int client;
  private final Manner manner;
  private boolean misbehaves;

  private ScriptedClientProgram(int client, URI url, Manner manner) {
    super(url);
    this.client = client;
    this.manner = manner;
    setDaemon(true);
  }

  public static void main(String[] arguments) throws IOException {
    Manner manner = Manner.valueOf(arguments[0]);
    System.err.println("pid " + ProcessHandle.current().pid() + " has " + System.getenv("KEY"));
    var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      Matcher open = OPEN.matcher(line);
      if (open.find()) {
        int client = Integer.parseInt(open.group(1));
        new ScriptedClientProgram(client, URI.create(open.group(2)), manner).connect();
      }
    }
    if (manner == Manner.LINGERS) {
      new CompletableFuture<>().join();
    }
    System.exit(0);
  }

  @Override
  public void onOpen(ServerHandshake handshake) {
    print("\"up\",\"library\":{\"version\":1}");
  }

  @Override
  public void onMessage(String text) {
    misbehaves |= MESSAGE_40.matcher(text).find();
    switch (misbehaves ? manner : Manner.SOUND) {
      case EXITS -> {
        System.err.println("out of luck");
        Runtime.getRuntime().halt(7);
      }
      case HANGS -> new CompletableFuture<>().join();
      case LAGS -> LockSupport.parkNanos(MILLISECONDS.toNanos(30));
      case FLOODS -> {
        while (!System.out.checkError()) {
          print("\"message\",\"data\":" + text);
        }
      }
      case LOGS -> System.out.println("got a message");
      default -> {}
    }
    print("\"message\",\"data\":" + (text.startsWith("{") ? text : "\"" + text + "\""));
  }

  @Override
  public void onClose(int code, String reason, boolean remote) {
    print("\"down\",\"reason\":null");
    if (!misbehaves || manner != Manner.FORGETS_A_CLIENT) {
      CompletableFuture.delayedExecutor(300, MILLISECONDS)
          .execute(() -> new ScriptedClientProgram(client, uri, manner).connect());
    }
  }

  @Override
  public void onError(Exception failure) {
    System.err.println(failure);
  }

  private void print(String event) {
    if (!(misbehaves && manner == Manner.FORGETS_A_CLIENT && client == 3)) {
      System.out.print("{\"client\":" + client + ",\"event\":" + event + "}\r\n\r\n");
    }
  }
}
