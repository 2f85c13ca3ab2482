// GraphQL subscriptions with graphql-ws, on Redis Pub/Sub. A mutation publishes, and so does a POST to /rooms/NAME.
import { EventEmitter, on, once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { buildSchema } from "graphql";
import { useServer } from "graphql-ws/use/ws";
import { Redis } from "ioredis";
import { WebSocketServer } from "ws";

const PING_MS = 3000;

const redis = new Redis(process.env.REDIS_URL);
await once(redis, "ready");
const channels = new EventEmitter().setMaxListeners(0);
const subscriber = redis.duplicate();
subscriber.on("pmessage", (pattern, channel, message) => channels.emit(channel, { message }));
await subscriber.psubscribe("room:*");

const schema = buildSchema(`
  type Query { ready: Boolean }
  type Mutation { publish(room: String!, text: String!): Int! }
  type Subscription { message(room: String!): String! }
`);
const publish = ({ room, text }) => redis.publish(`room:${room}`, text);
const field = schema.getSubscriptionType().getFields().message;
field.subscribe = (root, { room }) => on(channels, `room:${room}`);
field.resolve = ([event]) => event.message;

const http = createServer((request, response) => {
  text(request)
    .then((body) => request.method === "POST" && publish({ room: request.url.split("/").pop(), text: body }))
    .then(
      () => response.writeHead(202).end(),
      () => response.destroy(),
    );
});
const sockets = useServer({ schema, roots: { mutation: { publish } } }, new WebSocketServer({ server: http, path: "/graphql" }), PING_MS);

process.on("SIGTERM", () => sockets.dispose().finally(() => process.exit(0)));

http.listen(Number(process.argv[2]), "127.0.0.1");
