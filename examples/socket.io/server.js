// Socket.IO on either of its Redis adapters. A POST to /rooms/NAME broadcasts its body, and one to
// /chat/rooms/NAME does so in the namespace /chat.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { createAdapter as pubsubAdapter } from "@socket.io/redis-adapter";
import { createAdapter as streamsAdapter } from "@socket.io/redis-streams-adapter";
import { Redis } from "ioredis";
import { Server } from "socket.io";

const [port, adapter, maxLen] = process.argv.slice(2);
const redis = new Redis(process.env.REDIS_URL);
await once(redis, "ready");

const http = createServer((request, response) => {
  text(request).then(
    (body) => {
      if (request.method === "POST") {
        const namespace = request.url.startsWith("/chat/") ? chat : io;
        namespace.to(request.url.split("/").pop()).emit("message", body);
      }
      response.writeHead(202).end();
    },
    () => response.destroy(),
  );
});

// Only the streams adapter can recover a session.
const io = new Server(http, {
  pingInterval: 3000,
  pingTimeout: 5000,
  ...(adapter === "streams"
    ? { adapter: streamsAdapter(redis, { maxLen: Number(maxLen) }), connectionStateRecovery: {} }
    : { adapter: pubsubAdapter(redis, redis.duplicate()) }),
});

io.on("connection", (socket) => socket.join(socket.handshake.query.room));

// In this namespace, clients join and publish with events.
const chat = io.of("/chat").on("connection", (socket) => {
  socket.on("join", (room) => socket.join(room));
  socket.on("leave", (room) => socket.leave(room));
  socket.on("publish", (room, message, acknowledge) => {
    chat.to(room).emit("message", message);
    acknowledge?.();
  });
});

// Socket.IO saves a session when its socket closes, so SIGKILL loses all sessions.
process.on("SIGTERM", async () => {
  await io.close();
  await redis.quit();
  process.exit(0);
});

http.listen(Number(port), "127.0.0.1");
