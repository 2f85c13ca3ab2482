# Run "npm ci" in this folder first.
name: sse-streams
command: [node, --max-old-space-size=256, server.js, "{port}", "{maxlen}"]
subscribe: http://127.0.0.1:{port}/rooms/{room}
protocol: sse
resume:
  gap: "event: gap"
publish:
  via: stream
  to: room:{room}
