// @ts-check
// A client for many rooms on one socket to a fanout-bench node. It has no dependencies: copy it.
// It is a classic script, because browsers load no modules into a page that is opened as a file.
"use strict";

/**
 * @typedef {object} FanoutOptions
 * @property {string | string[]} nodes URLs such as "ws://127.0.0.1:8080", tried in turn.
 * @property {string} [room] A room to join at once, and the default of `publish` and `cursor`. If a
 *     node refuses it, the client closes.
 * @property {(data: string, id: string | undefined, room: string) => void} onMessage On Pub/Sub,
 *     the ID is undefined.
 * @property {(reason: string, room: string) => void} [onGap] Messages may be missing, so reload what
 *     they would have changed. The node's reasons are "trimmed", "reset", "bad-cursor" and
 *     "too-large"; the client adds "not-resumable" when it reconnects to a room that has no cursors.
 * @property {(reason: string, room: string) => void} [onRefused] A node has refused a room for good,
 *     and the client is no longer in it.
 * @property {(status: FanoutStatus) => void} [onStatus]
 * @property {string} [after] The `cursor` of an earlier client, to resume `room` from.
 * @property {number} [rememberedIds] For each room. Keep it above the retention, since all that
 *     Redis holds may repeat after a gap. Default: 20000, twice the node's default.
 * @property {number} [firstDelayMs] The longest wait before the first retry. Default: 250.
 * @property {number} [maxDelayMs] The longest wait before any retry. Default: 10000.
 * @property {number} [connectTimeoutMs] How long a node has to subscribe. Default: 15000.
 */

/**
 * @typedef {{state: "connecting" | "live", node: string}
 *     | {state: "waiting", reason: string, delayMs: number}
 *     | {state: "closed", reason: string}} FanoutStatus "closed" is final.
 */

/** A publish that was not acknowledged. */
class PublishError extends Error {
  /**
   * @param {"failed" | "unknown"} outcome After "unknown" the text may have been published, and
   *     sending it again may publish it twice, under two IDs.
   * @param {string} reason
   */
  constructor(outcome, reason) {
    super(reason);
    this.name = "PublishError";
    this.outcome = outcome;
  }
}

/** A client's place in one room. */
class Subscription {
  /** @type {Set<string>} Oldest first. IDs are opaque, so "is it newer?" cannot replace this. */
  #seen = new Set();
  /** Whether the node of the current connection has confirmed the subscription. */
  confirmed = false;

  /** @param {string | undefined} after */
  constructor(after) {
    this.cursor = after;
    this.resuming = after !== undefined;
  }

  /**
   * @param {string} id
   * @param {number} limit
   * @returns {boolean} Whether the ID is new.
   */
  remember(id, limit) {
    if (this.#seen.has(id)) {
      return false;
    }
    this.#seen.add(id);
    if (this.#seen.size > limit) {
      const [oldest] = this.#seen;
      this.#seen.delete(oldest);
    }
    return true;
  }
}

/** Connects at once, and stays connected until it is closed or a node refuses its request. */
class FanoutClient {
  /** The code of a request that every node would refuse again. */
  static #BAD_REQUEST = 1008;

  #options;
  /** @type {string[]} */
  #nodes;
  #nodeIndex;
  #failures = 0;
  #live = false;
  #closed = false;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {ReturnType<typeof setTimeout> | undefined} The connect timeout, or the next retry. */
  #timer;
  /** @type {Map<string, Subscription>} */
  #rooms = new Map();
  /** @type {string[]} The rooms whose leaves are unanswered. Their frames are ignored until then. */
  #leaving = [];
  /** @type {{resolve: () => void, reject: (error: PublishError) => void}[]} Oldest first. */
  #unanswered = [];

  /** @param {FanoutOptions} options */
  constructor(options) {
    this.#options = {
      ...options,
      rememberedIds: options.rememberedIds ?? 20_000,
      firstDelayMs: options.firstDelayMs ?? 250,
      maxDelayMs: options.maxDelayMs ?? 10_000,
      connectTimeoutMs: options.connectTimeoutMs ?? 15_000,
    };
    this.#nodes = [options.nodes].flat();
    if (this.#nodes.length === 0 || !this.#nodes.every((node) => /^wss?:\/\/[^/]/.test(node))) {
      throw new TypeError("give one or more nodes, each as ws://HOST:PORT or wss://HOST:PORT");
    }
    this.#nodeIndex = Math.floor(Math.random() * this.#nodes.length);
    if (options.room !== undefined) {
      this.join(options.room, options.after);
    }
    // Connects after the constructor has returned, so that every callback can use the client.
    this.#timer = setTimeout(() => this.#connect());
  }

  /** Where the client would resume its default room. Undefined on Pub/Sub. */
  get cursor() {
    return this.cursorOf(this.#options.room ?? "");
  }

  /** @param {string} room */
  cursorOf(room) {
    return this.#rooms.get(room)?.cursor;
  }

  /**
   * Joins a room, now and after every reconnect. Joining it again does nothing.
   *
   * @param {string} room
   * @param {string} [after] The `cursorOf` an earlier client, to resume from.
   */
  join(room, after) {
    if (!this.#rooms.has(room)) {
      this.#rooms.set(room, new Subscription(after));
      this.#sendJoin(room);
    }
  }

  /** @param {string} room No callback is made for it after this. */
  leave(room) {
    if (this.#rooms.delete(room) && this.#send({ type: "leave", room })) {
      this.#leaving.push(room);
      this.#goLiveIfConfirmed();
    }
  }

  /**
   * Publishes to a room. Nothing is queued while the client is not live, and nothing is resent.
   *
   * @param {string} text
   * @param {string} [room] The client need not be in it.
   * @returns {Promise<void>} Resolves when Redis has the text, or rejects with a PublishError.
   */
  publish(text, room = this.#options.room) {
    return new Promise((resolve, reject) => {
      if (!this.#live || !this.#send({ type: "publish", room, data: String(text) })) {
        throw new PublishError("failed", "not connected");
      }
      this.#unanswered.push({ resolve, reject });
    });
  }

  /** Closes the client permanently. */
  close(reason = "closed by the application") {
    if (!this.#closed) {
      this.#closed = true;
      this.#disconnect(reason);
      this.#options.onStatus?.({ state: "closed", reason });
    }
  }

  #connect() {
    const node = this.#nodes[this.#nodeIndex];
    try {
      this.#socket = new WebSocket(this.#urlAt(node));
    } catch (error) {
      // A malformed URL, or ws:// from an https:// page: a retry would fix neither.
      this.close(`cannot use ${node}: ${error}`);
      return;
    }
    this.#socket.onopen = () => {
      [...this.#rooms.keys()].forEach((room) => this.#sendJoin(room));
      this.#goLiveIfConfirmed();
    };
    this.#socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    this.#socket.onclose = ({ code, reason }) => {
      if (code === FanoutClient.#BAD_REQUEST) {
        this.close(reason || "the node refused the request");
      } else {
        this.#retry(reason || `no connection (code ${code})`);
      }
    };
    this.#timer = setTimeout(() => this.#retry("no answer"), this.#options.connectTimeoutMs);
    this.#options.onStatus?.({ state: "connecting", node });
  }

  /** @param {string} node */
  #urlAt(node) {
    const url = new URL(node);
    url.pathname = `${url.pathname.replace(/\/$/, "")}/rooms`;
    url.searchParams.set("acks", "1");
    return url;
  }

  /**
   * @param {object} command
   * @returns {boolean} Whether there was a connection to send it on.
   */
  #send(command) {
    const open = this.#socket?.readyState === WebSocket.OPEN;
    if (open) {
      this.#socket?.send(JSON.stringify(command));
    }
    return open;
  }

  /** @param {string} room */
  #sendJoin(room) {
    if (/^[\w.:-]{1,128}$/.test(room)) {
      this.#send({ type: "join", room, after: this.cursorOf(room) });
    } else if (this.#socket?.readyState === WebSocket.OPEN) {
      // The node's answer would not say which room it is about.
      this.#refused(room, "a room name is 1 to 128 letters, digits and . _ : -");
    }
  }

  /**
   * @param {{room: string} & ({type: "subscribed", cursor?: string}
   *     | {type: "message", id?: string, data: string} | {type: "gap", reason: string}
   *     | {type: "ack"} | {type: "left"} | {type: "error", command?: string, code: number,
   *        outcome: "failed" | "unknown", reason: string})} frame
   */
  #receive(frame) {
    const subscription = this.#leaving.includes(frame.room) ? undefined : this.#rooms.get(frame.room);
    if (frame.type === "ack") {
      this.#unanswered.shift()?.resolve();
    } else if (frame.type === "error" && frame.command === "publish") {
      this.#unanswered.shift()?.reject(new PublishError(frame.outcome, frame.reason));
    } else if (frame.type === "left" || (frame.type === "error" && frame.command === "leave")) {
      this.#leaving.shift();
    } else if (!subscription) {
      return;
    } else if (frame.type === "subscribed") {
      this.#subscribed(frame.room, subscription, frame.cursor);
    } else if (frame.type === "message") {
      // A repeated message moves the cursor too, because the old cursor would cause another gap.
      subscription.cursor = frame.id ?? subscription.cursor;
      if (frame.id === undefined || subscription.remember(frame.id, this.#options.rememberedIds)) {
        this.#options.onMessage(frame.data, frame.id, frame.room);
      }
    } else if (frame.type === "gap") {
      this.#options.onGap?.(frame.reason, frame.room);
    } else if (frame.code === FanoutClient.#BAD_REQUEST) {
      this.#refused(frame.room, frame.reason);
    } else {
      this.#retry(frame.reason);
    }
  }

  /**
   * @param {string} room
   * @param {Subscription} subscription
   * @param {string | undefined} cursor
   */
  #subscribed(room, subscription, cursor) {
    const mayHaveMissed =
      subscription.resuming && (cursor === undefined || subscription.cursor === undefined);
    subscription.cursor = cursor;
    subscription.confirmed = subscription.resuming = true;
    this.#goLiveIfConfirmed();
    if (mayHaveMissed && !this.#closed && this.#rooms.has(room)) {
      this.#options.onGap?.("not-resumable", room);
    }
  }

  /**
   * @param {string} room
   * @param {string} reason
   */
  #refused(room, reason) {
    if (room === this.#options.room) {
      this.close(reason);
    } else {
      this.#rooms.delete(room);
      this.#options.onRefused?.(reason, room);
      this.#goLiveIfConfirmed();
    }
  }

  #goLiveIfConfirmed() {
    if (!this.#live && this.#socket && [...this.#rooms.values()].every((each) => each.confirmed)) {
      clearTimeout(this.#timer);
      this.#failures = 0;
      this.#live = true;
      this.#options.onStatus?.({ state: "live", node: this.#nodes[this.#nodeIndex] });
    }
  }

  /** @param {string} reason */
  #retry(reason) {
    this.#disconnect(reason);
    this.#nodeIndex = (this.#nodeIndex + 1) % this.#nodes.length;
    // The whole wait is random, so that a dead node's clients do not all reconnect at once.
    const { firstDelayMs, maxDelayMs } = this.#options;
    const delayMs = Math.random() * Math.min(maxDelayMs, firstDelayMs * 2 ** this.#failures++);
    this.#timer = setTimeout(() => this.#connect(), delayMs);
    this.#options.onStatus?.({ state: "waiting", reason, delayMs });
  }

  /** @param {string} reason */
  #disconnect(reason) {
    clearTimeout(this.#timer);
    this.#live = false;
    this.#leaving = [];
    this.#rooms.forEach((subscription) => (subscription.confirmed = false));
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
      this.#socket = undefined;
    }
    for (const { reject } of this.#unanswered.splice(0)) {
      reject(new PublishError("unknown", reason));
    }
  }
}
