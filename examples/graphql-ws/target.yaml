# Run "npm ci" in this folder first.
name: graphql-ws
command: [node, --max-old-space-size=256, server.js, "{port}"]
subscribe: ws://127.0.0.1:{port}/graphql
protocol: graphql-ws
query: 'subscription { message(room: "{room}") }'
publish:
  via: socket
  body: 'mutation { publish(room: "{room}", text: "{payload}") }'
