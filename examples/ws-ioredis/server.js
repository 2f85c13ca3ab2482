// The usual first design: each node subscribes to the rooms that its clients are in.
import { Redis } from "ioredis";
import { WebSocketServer } from "ws";

const subscriber = new Redis(process.env.REDIS_URL);
const rooms = new Map();

subscriber.on("message", (channel, text) => {
  rooms.get(channel)?.forEach((client) => client.send(text));
});

const server = new WebSocketServer({ host: "127.0.0.1", port: Number(process.argv[2]) });

server.on("connection", (client, request) => {
  const channel = `ws:room:${request.url.split("/").pop()}`;
  if (!rooms.has(channel)) {
    rooms.set(channel, new Set());
    subscriber.subscribe(channel);
  }
  const room = rooms.get(channel).add(client);
  client.on("error", () => client.terminate());
  client.on("close", () => {
    room.delete(client);
    if (room.size === 0) {
      rooms.delete(channel);
      subscriber.unsubscribe(channel);
    }
  });
});
