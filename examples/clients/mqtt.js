// Clients on MQTT.js, at QoS 1. With --keep-session, the broker queues messages for an absent client.
import mqtt from "mqtt";
import { holdClients } from "./harness.js";

const KEEPALIVE_S = 3;
const keepsSession = process.argv.includes("--keep-session");

holdClients(({ client: number, url, rooms, token, reconnect }, report) => {
  const client = mqtt.connect(url, {
    clientId: `client-${number}`,
    clean: !keepsSession || reconnect?.resume === false,
    keepalive: KEEPALIVE_S,
    // Subscribing by hand shows when the broker has confirmed it.
    resubscribe: false,
    ...(token && { username: `client-${number}`, password: token }),
    // The library has neither jitter nor backoff, and takes a period of 0 to mean never.
    ...(reconnect && { reconnectPeriod: Math.max(1, reconnect.delay_ms) }),
  });
  let lastError;
  client.on("connect", ({ sessionPresent }) => {
    if (sessionPresent) return report.up(true);
    const topics = rooms.map((room) => `rooms/${room}`);
    client.subscribe(topics, { qos: 1 }, (error) => (error ? console.error(`cannot subscribe: ${error.message}`) : report.up(false)));
  });
  client.on("error", (error) => (lastError = error.message));
  client.on("close", () => {
    report.down(lastError ?? "the connection closed");
    lastError = undefined;
  });
  client.on("message", (topic, payload) => report.message(payload.toString()));
});
