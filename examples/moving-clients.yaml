name: moving-clients
question: Do joins and leaves alone make any strategy lose a message, or deliver one too many?

strategy: [pubsub, pubsub-sharded, streams, streams-group, hybrid]
nodes: 2
warmup: 0s
duration: 2s
repeat: 10

load:
  clients: 40
  rooms: 30
  rooms-per-client: 3
  size-skew: 1
  stay: 500ms
  publishers: 2
  rate: 600
  arrivals: poisson

expect:
  - lost: 0
    duplicated: 0
    out-of-order: 0
    unexpected: 0
    gaps: 0
    disconnects: 0
