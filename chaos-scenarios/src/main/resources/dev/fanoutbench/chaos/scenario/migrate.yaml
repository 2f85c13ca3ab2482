name: migrate
question: What does a rolling change from Pub/Sub to Streams and back lose?

strategy: pubsub
nodes: 3
warmup: 2s
duration: 30s

load:
  clients: 80
  rooms: 4
  rate: 200 # messages per second, over all rooms
  payload: 128
  # Through a node, a message reaches only the nodes with the same strategy.
  # With dual, publishers write to both the channel and the stream.
  via: [socket, dual]

faults:
  - fault: stop-node
    node: each
    at: 10%
    over: 40%
    strategy: streams
  - fault: stop-node
    node: each
    at: 55%
    over: 40%
    strategy: pubsub

expect:
  - unexpected: 0
    corrupted: 0
    lost-without-fault: 0
    duplicated: 0
    lost-away: {min: 1}
  - when: {via: socket}
    lost-connected: {min: 1}
    lost-share: 50%
  # Clients lose only what is published while they reconnect.
  - when: {via: dual}
    lost-vs-predicted: 125%
    out-of-order: 0
