package dev.fanoutbench.infra.process;

import dev.fanoutbench.infra.SetupException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Finds free loopback ports, and checks whether a port accepts connections. */
public final class FreePorts {
  /** Below the ephemeral range, where an outgoing connection could take a port during a restart. */
  private static final int FIRST = 15_000;

  private static final int COUNT = 17_000;
  private static final AtomicInteger NEXT =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));

  private FreePorts() {}

  public static int next() throws SetupException {
    for (int tries = 0; tries < 1000; tries++) {
      int port = FIRST + Math.floorMod(NEXT.getAndIncrement(), COUNT);
      // The probe does not listen. A process that another thread is just starting holds a copy of
      // it for a moment, and a listening copy would keep the port's user from binding it.
      try (var probe = new Socket()) {
        probe.setReuseAddress(true);
        probe.bind(address(port));
        return port;
      } catch (IOException taken) {
        // The next one may be free.
      }
    }
    throw new SetupException("found no free loopback port from " + FIRST + " up");
  }

  public static InetSocketAddress address(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  public static boolean accepts(int port) {
    return accepts(address(port));
  }

  public static boolean accepts(InetSocketAddress address) {
    try (var probe = new Socket()) {
      probe.connect(address, 1000);
      return true;
    } catch (IOException refused) {
      return false;
    }
  }
}
