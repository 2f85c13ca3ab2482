// @ts-check
// A client for one room of a fanout-bench node. It has no dependencies: copy it.
// It is a classic script, because browsers load no modules into a page that is opened as a file.
"use strict";

/**
 * @typedef {object} FanoutOptions
 * @property {string | string[]} nodes URLs such as "ws://127.0.0.1:8080", tried in turn.
 * @property {string} room
 * @property {(data: string, id: string | undefined) => void} onMessage On Pub/Sub, the ID is
 *     undefined.
 * @property {(reason: string) => void} [onGap] Messages may be missing, so reload what they would
 *     have changed. The node's reasons are "trimmed", "reset", "bad-cursor" and "too-large"; the
 *     client adds "not-resumable" when it reconnects to a room that has no cursors.
 * @property {(status: FanoutStatus) => void} [onStatus]
 * @property {string} [after] The `cursor` of an earlier client, to resume from.
 * @property {number} [rememberedIds] Keep it above a room's retention, since all that Redis holds
 *     may repeat after a gap. Default: 20000, twice the node's default.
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

/** Connects at once, and stays connected until it is closed or a node refuses its request. */
class FanoutClient {
  /** The close code for a bad path or room name, which every node would refuse again. */
  static #BAD_REQUEST = 1008;

  #options;
  /** @type {string[]} */
  #nodes;
  #nodeIndex;
  #cursor;
  #failures = 0;
  #live = false;
  #closed = false;
  #resuming;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {ReturnType<typeof setTimeout> | undefined} The connect timeout, or the next retry. */
  #timer;
  /** @type {Set<string>} Oldest first. IDs are opaque, so "is it newer?" cannot replace this. */
  #seen = new Set();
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
    this.#cursor = options.after;
    this.#resuming = options.after !== undefined;
    // Connects after the constructor has returned, so that every callback can use the client.
    this.#timer = setTimeout(() => this.#connect());
  }

  /** Where the client would resume. Undefined on Pub/Sub. */
  get cursor() {
    return this.#cursor;
  }

  /**
   * Publishes to the room. Nothing is queued while the client is not live, and nothing is resent.
   *
   * @param {string} text
   * @returns {Promise<void>} Resolves when Redis has the text, or rejects with a PublishError.
   */
  publish(text) {
    return new Promise((resolve, reject) => {
      if (!this.#live || this.#socket?.readyState !== WebSocket.OPEN) {
        throw new PublishError("failed", "not connected");
      }
      this.#socket.send(text);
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
    this.#socket.onmessage = (event) => this.#receive(JSON.parse(event.data), node);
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
    const room = encodeURIComponent(this.#options.room);
    url.pathname = `${url.pathname.replace(/\/$/, "")}/rooms/${room}`;
    url.searchParams.set("acks", "1");
    if (this.#cursor !== undefined) {
      url.searchParams.set("after", this.#cursor);
    }
    return url;
  }

  /**
   * @param {{type: "subscribed", cursor?: string} | {type: "message", id?: string, data: string}
   *     | {type: "gap", reason: string} | {type: "ack"}
   *     | {type: "error", outcome: "failed" | "unknown", reason: string}} frame
   * @param {string} node
   */
  #receive(frame, node) {
    switch (frame.type) {
      case "subscribed":
        this.#subscribed(frame.cursor, node);
        break;
      case "message":
        // A repeated message moves the cursor too, because the old cursor would cause another gap.
        this.#cursor = frame.id ?? this.#cursor;
        if (frame.id === undefined || this.#remember(frame.id)) {
          this.#options.onMessage(frame.data, frame.id);
        }
        break;
      case "gap":
        this.#options.onGap?.(frame.reason);
        break;
      case "ack":
        this.#unanswered.shift()?.resolve();
        break;
      case "error":
        this.#unanswered.shift()?.reject(new PublishError(frame.outcome, frame.reason));
        break;
    }
  }

  /**
   * @param {string | undefined} cursor
   * @param {string} node
   */
  #subscribed(cursor, node) {
    const mayHaveMissed = this.#resuming && (cursor === undefined || this.#cursor === undefined);
    clearTimeout(this.#timer);
    this.#cursor = cursor;
    this.#failures = 0;
    this.#live = true;
    this.#resuming = true;
    this.#options.onStatus?.({ state: "live", node });
    if (mayHaveMissed && !this.#closed) {
      this.#options.onGap?.("not-resumable");
    }
  }

  /**
   * @param {string} id
   * @returns {boolean} Whether the ID is new.
   */
  #remember(id) {
    if (this.#seen.has(id)) {
      return false;
    }
    this.#seen.add(id);
    if (this.#seen.size > this.#options.rememberedIds) {
      const [oldest] = this.#seen;
      this.#seen.delete(oldest);
    }
    return true;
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
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
      this.#socket = undefined;
    }
    for (const { reject } of this.#unanswered.splice(0)) {
      reject(new PublishError("unknown", reason));
    }
  }
}
