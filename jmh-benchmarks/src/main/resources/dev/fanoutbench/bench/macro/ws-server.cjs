// A peer on Node's ws and ioredis, over Pub/Sub: node ws-server.cjs PORT PACKAGE_JSON.
// It serves /rooms/NAME and /rooms?join=A,B, and publishes a client's texts to its first room.
const library = require("node:module").createRequire(process.argv[3]);
const { Redis } = library("ioredis");
const { WebSocketServer } = library("ws");

const subscriber = new Redis(process.env.REDIS_URL);
const publisher = new Redis(process.env.REDIS_URL, { enableAutoPipelining: true });
const rooms = new Map();

subscriber.on("messageBuffer", (channel, text) => {
  rooms.get(channel.toString())?.forEach((client) => client.send(text, { binary: false }));
});

const server = new WebSocketServer({ host: "127.0.0.1", port: Number(process.argv[2]), backlog: 4096 });

server.on("connection", (client, request) => {
  const names = request.url.replace(/^\/rooms(\/|\?join=)/, "").split(",");
  for (const name of names) {
    if (!rooms.has(name)) {
      rooms.set(name, new Set());
      subscriber.subscribe(name);
    }
    rooms.get(name).add(client);
  }
  client.on("message", (text) => publisher.publish(names[0], text));
  client.on("error", () => client.terminate());
  client.on("close", () => {
    for (const name of names) {
      rooms.get(name).delete(client);
      if (rooms.get(name).size === 0) {
        rooms.delete(name);
        subscriber.unsubscribe(name);
      }
    }
  });
});
