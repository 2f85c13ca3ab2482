# Run "npm ci" in this folder first.
name: socket.io-namespace
command: [node, --max-old-space-size=256, server.js, "{port}", pubsub]
subscribe: ws://127.0.0.1:{port}/socket.io/
ready: http://127.0.0.1:{port}/
protocol: socket.io
namespace: /chat
join: '42["join","{room}"]'
leave: '42["leave","{room}"]'
publish:
  via: socket
  # The 1 asks for an acknowledgement. Without one, a message that no client got is not owed.
  body: '421["publish","{room}",{payload}]'
  ack: 43/chat,1[
