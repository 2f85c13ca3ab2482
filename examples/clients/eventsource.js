// Clients on eventsource, which resumes with Last-Event-ID as a browser does.
import { EventSource } from "eventsource";
import { holdClients } from "./harness.js";

// Only the stream itself can set the library's delay, so this puts a "retry" field in front of it.
function withRetry(response, delayMs) {
  const start = (stream) => stream.enqueue(Buffer.from(`retry: ${delayMs}\n\n`));
  return response.body ? new Response(response.body.pipeThrough(new TransformStream({ start })), response) : response;
}

holdClients(({ url, token, reconnect }, report) => {
  let resumed = false;
  const source = new EventSource(url, {
    async fetch(input, init) {
      const headers = new Headers(init.headers);
      if (token) headers.set("Authorization", `Bearer ${token}`);
      if (reconnect?.resume === false) headers.delete("Last-Event-ID");
      resumed = headers.has("Last-Event-ID");
      const response = await fetch(input, { ...init, headers });
      return reconnect ? withRetry(response, reconnect.delay_ms) : response;
    },
  });
  source.addEventListener("open", () => report.up(resumed));
  source.addEventListener("error", (error) => report.down(error.message));
  source.addEventListener("gap", () => report.gap());
  source.addEventListener("message", (message) => report.message(message.data));
});
