# Run "npm ci" in this folder and in ../socket.io first.
name: socket.io-client-streams
command: [node, --max-old-space-size=256, ../socket.io/server.js, "{port}", streams, "{maxlen}"]
ready: http://127.0.0.1:{port}/
subscribe: http://127.0.0.1:{port}/?room={room}
client:
  command: [node, --max-old-space-size=256, socket.io.js, --recovery]
publish:
  via: http
  to: http://127.0.0.1:{port}/rooms/{room}
