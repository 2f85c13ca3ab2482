// Server-Sent Events on Redis Streams. GET /rooms/NAME follows a room, and a POST publishes its body.
// An event's ID is its entry's, so a browser resumes by itself, on any node. This needs Redis 7.
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";

const HEARTBEAT_MS = 3000;
const RETRY_MS = 200;
const PAGE_ENTRIES = 100;
const RECENT_PAGES = 64;
const EMPTY = "0-0";

const [port, maxLen] = process.argv.slice(2);
// A socket timeout ends a half-open connection. A command that is sent again could publish twice.
const options = { socketTimeout: 3000, commandTimeout: 3000, autoResendUnfulfilledCommands: false };
const redis = new Redis(process.env.REDIS_URL, options);
await once(redis, "ready");
const rooms = new Map();

async function newestId(key) {
  return (await redis.xrevrange(key, "+", "-", "COUNT", 1))[0]?.[0] ?? EMPTY;
}

// Returns the events that follow a cursor, and the cursor after them.
async function readPage(key, cursor) {
  const reads = redis.multi().xrevrange(key, cursor, "-", "COUNT", 1).xrange(key, `(${cursor}`, "+", "COUNT", PAGE_ENTRIES);
  const [[error, anchor], [, entries], [, info] = []] = await (cursor === EMPTY ? reads.xinfo("STREAM", key) : reads).exec();
  if (error) throw error;
  // Trimming removes the oldest entries first, so nothing is missing while the cursor's own is there.
  // The cursor of an empty room has no entry, so any removal counts.
  const start = anchor[0]?.[0] ?? EMPTY;
  const stat = (name) => info[info.indexOf(name) + 1];
  const gap = info ? stat("entries-added") > stat("length") : start !== cursor;
  const events = entries.map(([id, [, data]]) => `id: ${id}\ndata: ${data.replace(/\r\n?|\n/g, "\ndata: ")}\n\n`);
  return {
    gap,
    events: (gap ? `id: ${start}\nevent: gap\ndata: messages may be missing\n\n` : "") + events.join(""),
    end: entries.at(-1)?.[0] ?? start,
  };
}

// One reader for each room keeps its newest pages, by the cursor that each follows, for all clients.
async function follow(key, room) {
  const blocking = redis.duplicate().on("error", () => {});
  while (room.clients > 0) {
    try {
      const head = room.head ?? (await newestId(key));
      // XREAD only waits for news, because it would pass over a gap in silence.
      if (room.head && !(await blocking.xread("COUNT", 1, "BLOCK", 1000, "STREAMS", key, head))) continue;
      const page = await readPage(key, head);
      // After a gap each client goes to Redis, and finds out whether the gap concerns it.
      if (page.gap) room.pages.clear();
      else if (page.end !== head && head !== EMPTY) room.pages.set(head, page);
      if (room.pages.size > RECENT_PAGES) room.pages.delete(room.pages.keys().next().value);
      room.head = page.end;
      room.news.emit("page");
    } catch (error) {
      console.error(`cannot read ${key}, and will try again: ${error.message}`);
      await sleep(RETRY_MS);
    }
  }
  rooms.delete(key);
  blocking.disconnect();
}

function enter(key) {
  let room = rooms.get(key);
  if (room) {
    room.clients++;
  } else {
    room = { clients: 1, head: null, pages: new Map(), news: new EventEmitter().setMaxListeners(0) };
    rooms.set(key, room);
    follow(key, room);
  }
  return room;
}

// A client always gets what follows its cursor, so there is no seam between replay and live events.
// Nothing is queued for a slow client, which only falls behind.
async function serve(key, lastEventId, response) {
  const room = enter(key);
  let wake = () => {};
  const onChange = () => wake();
  const change = () => new Promise((resolve) => (wake = resolve));
  room.news.on("page", onChange);
  response.on("drain", onChange).on("close", onChange);
  const heartbeat = setInterval(() => response.headersSent && !response.writableNeedDrain && response.write(":\n\n"), HEARTBEAT_MS);
  try {
    // A browser gives up for good after an error status, so a failure only drops the connection.
    let cursor = lastEventId ?? (await newestId(key));
    response.writeHead(200, { "Content-Type": "text/event-stream", "Cache-Control": "no-store" });
    // Without this ID, a client that drops before its first message could not resume.
    response.write(`id: ${cursor}\nevent: subscribed\ndata: ${cursor}\n\n`);
    while (!response.destroyed) {
      const changed = change();
      if (cursor !== room.head && !response.writableNeedDrain) {
        const page = room.pages.get(cursor) ?? (await readPage(key, cursor));
        response.write(page.events);
        if (page.end !== cursor) {
          cursor = page.end;
          continue;
        }
      }
      await changed;
    }
  } finally {
    clearInterval(heartbeat);
    room.news.off("page", onChange);
    room.clients--;
  }
}

async function route(request, response) {
  const name = /^\/rooms\/([\w-]+)(\?|$)/.exec(request.url)?.[1];
  const lastEventId = request.headers["last-event-id"];
  if (!name) {
    response.writeHead(404).end("no such room");
  } else if (request.method === "POST") {
    await redis.xadd(`room:${name}`, "MAXLEN", "~", maxLen, "*", "data", await text(request));
    response.writeHead(202).end();
  } else if (lastEventId !== undefined && !/^(0|[1-9]\d{0,17})-(0|[1-9]\d{0,17})$/.test(lastEventId)) {
    response.writeHead(400).end("Last-Event-ID is not a cursor");
  } else {
    await serve(`room:${name}`, lastEventId, response);
  }
}

createServer((request, response) => route(request, response).catch(() => response.destroy())).listen(Number(port), "127.0.0.1");
