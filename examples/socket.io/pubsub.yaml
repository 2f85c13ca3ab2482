# Run "npm ci" in this folder first.
name: socket.io-pubsub
command: [node, --max-old-space-size=256, server.js, "{port}", pubsub]
subscribe: ws://127.0.0.1:{port}/socket.io/?room={room}
ready: http://127.0.0.1:{port}/
protocol: socket.io
publish:
  via: http
  to: http://127.0.0.1:{port}/rooms/{room}
