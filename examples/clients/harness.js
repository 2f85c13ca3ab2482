// The harness's line protocol, which docs/clients.md describes.
import { createInterface } from "node:readline";

// Calls open(command, report) for each client that the harness asks for, and exits at the end of input.
// With RECONNECT=library, a command lacks the scenario's policy, so the library's defaults apply.
export function holdClients(open) {
  createInterface({ input: process.stdin })
    .on("line", (line) => {
      const command = JSON.parse(line);
      if (command.do !== "open") throw new Error(`cannot do "${command.do}"`);
      if (process.env.RECONNECT === "library") delete command.reconnect;
      const print = (event, more) => process.stdout.write(JSON.stringify({ client: command.client, event, ...more }) + "\n");
      open(command, {
        up: (resumed) => print("up", { resumed }),
        down: (reason) => print("down", { reason }),
        gap: (room) => print("gap", { room }),
        message: (data) => print("message", { data }),
      });
    })
    .on("close", () => process.exit(0));
}
