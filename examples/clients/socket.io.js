// Clients on socket.io-client. With --recovery, a session that is not recovered counts as a gap.
import { io } from "socket.io-client";
import { holdClients } from "./harness.js";

const expectsRecovery = process.argv.includes("--recovery");

// The library doubles its delay up to the maximum, which also caps the jitter. It always resumes.
function optionsOf(policy) {
  const delay = Math.max(1, policy.delay_ms);
  return {
    reconnectionDelay: delay,
    reconnectionDelayMax: Math.max(delay * (1 + policy.jitter), policy.backoff > 1 ? policy.max_delay_ms : 0),
    randomizationFactor: policy.jitter,
  };
}

holdClients(({ url, token, reconnect }, report) => {
  const socket = io(url, {
    // Without this, all clients would share one connection.
    forceNew: true,
    // Long polling needs sticky sessions, which the harness's proxy does not keep.
    transports: ["websocket"],
    auth: token ? { token } : {},
    ...(reconnect && optionsOf(reconnect)),
  });
  let hadSession = false;
  socket.on("connect", () => {
    report.up(socket.recovered);
    if (expectsRecovery && hadSession && !socket.recovered) report.gap();
    hadSession = true;
  });
  socket.on("disconnect", (reason) => report.down(reason));
  socket.on("connect_error", (error) => report.down(error.message));
  socket.on("message", (data) => report.message(data));
});
