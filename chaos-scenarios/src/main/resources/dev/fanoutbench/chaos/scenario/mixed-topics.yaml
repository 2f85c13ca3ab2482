name: mixed-topics
question: Can chat be kept on Streams while typing notices take Pub/Sub, in the same nodes?

strategy: [streams, hybrid]
nodes: 2
warmup: 2s
duration: 10s

load:
  clients: 80
  rooms: 4
  rate: 200 # messages per second, over all rooms
  payload: 128
  topics: [chat, typing]

node:
  routes: ["typing-*=pubsub"]

faults:
  - fault: kill-node
    node: each
    at: 15%
    over: 70%

expect:
  - unexpected: 0
    corrupted: 0
    lost-without-fault: 0
    duplicated: 0
    out-of-order: 0
    lost-vs-predicted: 200%
  - topic: typing
    lost: {min: 1}
  - when: {strategy: [streams, hybrid, streams-replicated]}
    topic: chat
    lost: 0
    gaps: 0
