# Run "npm ci" in this folder first.
name: ws-ioredis
command: [node, --max-old-space-size=256, server.js, "{port}"]
subscribe: ws://127.0.0.1:{port}/rooms/{room}
publish:
  via: pubsub
  to: ws:room:{room}
