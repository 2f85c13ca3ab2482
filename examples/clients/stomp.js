// Clients on @stomp/stompjs. The argument is the prefix of a room's destination, such as /topic/.
// If messages have a "cursor" header, a client subscribes again with the last one in "after".
import { Client, ReconnectionTimeMode } from "@stomp/stompjs";
import WebSocket from "ws";
import { holdClients } from "./harness.js";

const HEARTBEAT_MS = 3000;
const [prefix] = process.argv.slice(2);

// The library has no jitter, can only double its delay, and takes a delay of 0 to mean never.
function optionsOf(policy) {
  return {
    reconnectDelay: Math.max(1, policy.delay_ms),
    maxReconnectDelay: Math.max(1, policy.delay_ms, policy.max_delay_ms),
    reconnectTimeMode: policy.backoff > 1 ? ReconnectionTimeMode.EXPONENTIAL : ReconnectionTimeMode.LINEAR,
  };
}

holdClients(({ url, rooms, token, reconnect }, report) => {
  const cursors = new Map();
  const subscriptions = new Map(rooms.map((room) => [room, undefined]));
  const client = new Client({
    // Spring accepts compression, which would hide from the harness whether this program keeps up.
    webSocketFactory: () => new WebSocket(url, ["v12.stomp"], { perMessageDeflate: false }),
    connectHeaders: token ? { Authorization: `Bearer ${token}` } : {},
    heartbeatIncoming: HEARTBEAT_MS,
    heartbeatOutgoing: HEARTBEAT_MS,
    ...(reconnect && optionsOf(reconnect)),
    onConnect() {
      // The library forgets its subscriptions with each connection.
      for (const room of subscriptions.keys()) subscribe(room);
      report.up(cursors.size > 0);
    },
    onWebSocketClose: ({ code, reason }) => report.down(`code ${code} ${reason}`.trim()),
    onStompError: ({ headers }) => console.error(`ERROR frame: ${headers.message}`),
  });

  function subscribe(room) {
    const headers = cursors.has(room) ? { after: cursors.get(room) } : {};
    subscriptions.set(room, client.subscribe(prefix + room, (message) => onMessage(room, message), headers));
  }

  function onMessage(room, { headers, body }) {
    if (headers.cursor && reconnect?.resume !== false) cursors.set(room, headers.cursor);
    if (headers.event === "gap") report.gap(room);
    else report.message(body);
  }

  client.activate();
  return {
    join: (room) => (client.connected ? subscribe(room) : subscriptions.set(room, undefined)),
    leave(room) {
      if (client.connected) subscriptions.get(room).unsubscribe();
      subscriptions.delete(room);
      cursors.delete(room);
    },
  };
});
