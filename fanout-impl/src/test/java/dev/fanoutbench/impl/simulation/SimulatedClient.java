package dev.fanoutbench.impl.simulation;

/**
 * One stay of a client in a room.
 *
 * @param shared null if the client has a socket for this room alone
 */
record SimulatedClient(Oracle oracle, FakeSocket socket, SharedSocket shared) {
  boolean isOpen() {
    return shared == null ? socket.isOpen() : shared.holds(oracle);
  }

  void stallFor(long micros) {
    socket.stallFor(micros);
  }

  void disconnect() {
    if (shared == null) {
      socket.disconnect();
    } else {
      shared.leave(oracle);
    }
  }
}
