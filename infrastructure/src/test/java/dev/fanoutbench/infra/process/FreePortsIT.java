package dev.fanoutbench.infra.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("It uses up ports quickly, and could be given one that another test has not bound yet")
class FreePortsIT {
  @Test
  void skipsAPortOnWhichAServerListens() throws IOException {
    int port = FreePorts.next();
    try (ServerSocket server = listen(port + 1)) {
      assertThat(FreePorts.next()).isNotEqualTo(server.getLocalPort());
    }
  }

  @Test
  void givesPortsThatCanBeBoundWhileAnotherThreadStartsProcesses() throws Exception {
    FutureTask<Void> starting =
        new FutureTask<>(
            () -> {
              for (int i = 0; i < 100; i++) {
                new ProcessBuilder("true").start().waitFor();
              }
              return null;
            });
    new Thread(starting).start();

    List<Integer> taken = new ArrayList<>();
    for (int i = 0; i < 5000 && !starting.isDone(); i++) {
      int port = FreePorts.next();
      try {
        listen(port).close();
      } catch (BindException e) {
        taken.add(port);
      }
    }

    starting.get();
    assertThat(taken).isEmpty();
  }

  private static ServerSocket listen(int port) throws IOException {
    return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
  }
}
