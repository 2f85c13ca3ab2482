name: slow-client
question: What happens to clients that stop reading, and do the others notice?

strategy: [pubsub, streams-group, streams]
nodes: 2
warmup: 2s
duration: 10s

load:
  clients: 20
  rooms: 1
  rate: 200
  payload: 16KB

node:
  client-buffer: 256KB

faults:
  - fault: stall-clients
    share: 10%
    at: 15%
    for: 5s

expect:
  - unexpected: 0
    corrupted: 0
    lost-without-fault: 0
    duplicated: 0
    out-of-order: 0
    p50: 250ms
    # Only the clients that stall may lose anything.
    lost-share: 10%
  - when: {strategy: [pubsub, pubsub-sharded, streams-group]}
    lost: {min: 1}
    disconnects: {min: 1}
  - when: {strategy: [streams, hybrid, streams-replicated]}
    lost: 0
    gaps: 0
    max-latency: {min: 1s}
