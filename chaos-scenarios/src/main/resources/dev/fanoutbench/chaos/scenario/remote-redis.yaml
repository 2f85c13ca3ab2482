name: remote-redis
question: What does a millisecond between the nodes and Redis do to each strategy?

strategy: [pubsub, streams, hybrid]
nodes: 2
warmup: 2s
duration: 8s

load:
  clients: 40
  rooms: 4
  rate: 2000 # messages per second, over all rooms
  payload: 128

redis:
  round-trip: [0s, 1ms]

expect:
  - lost: 0
    duplicated: 0
    out-of-order: 0
    unexpected: 0
    corrupted: 0
    publishes-not-accepted: 0
  - when: {round-trip: 1ms}
    p50: {min: 1ms}
