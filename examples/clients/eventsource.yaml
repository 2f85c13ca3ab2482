# Run "npm ci" in this folder and in ../sse first.
name: eventsource-streams
command: [node, --max-old-space-size=256, ../sse/server.js, "{port}", "{maxlen}"]
subscribe: http://127.0.0.1:{port}/rooms/{room}
client:
  command: [node, --max-old-space-size=256, eventsource.js]
publish:
  via: stream
  to: room:{room}
