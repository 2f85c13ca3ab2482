// The harness's line protocol, which docs/clients.md describes.
import { createInterface } from "node:readline";

// Calls open(command, report) for each client that the harness asks for, and exits at the end of input.
// If open returns {join, leave}, the client can also change rooms.
// With RECONNECT=library, a command lacks the scenario's policy, so the library's defaults apply.
export function holdClients(open) {
  const clients = new Map();
  createInterface({ input: process.stdin })
    .on("line", (line) => {
      const command = JSON.parse(line);
      if (command.do !== "open") {
        const action = clients.get(command.client)?.[command.do];
        if (!action) throw new Error(`cannot do "${command.do}"`);
        return action(command.room);
      }
      if (process.env.RECONNECT === "library") delete command.reconnect;
      const print = (event, more) => process.stdout.write(JSON.stringify({ client: command.client, event, ...more }) + "\n");
      const client = open(command, {
        up: (resumed) => print("up", { resumed }),
        down: (reason) => print("down", { reason }),
        gap: (room) => print("gap", { room }),
        message: (data) => print("message", { data }),
      });
      clients.set(command.client, client);
    })
    .on("close", () => process.exit(0));
}
