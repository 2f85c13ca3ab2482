name: gc-pause
question: What does a long pause of one node cost, and when does Redis drop it?

strategy: [pubsub, streams-group, streams]
nodes: 2
warmup: 2s
duration: 8s

load:
  clients: 16
  rooms: 4
  rate: 400
  payload: 16KB

node:
  maxlen: 1000

redis:
  # The paused node misses about 20MB, of which the kernel's buffers hold a few.
  pubsub-buffer: [32MB, 1MB]

faults:
  - fault: pause-node
    node: 1
    at: 20%
    for: 3s

expect:
  - unexpected: 0
    corrupted: 0
    lost-without-fault: 0
    duplicated: 0
    out-of-order: 0
    max-latency: {min: 1s}
    recovery: 10s
    # Half of the clients miss 3 of 10 seconds at the worst.
    lost-share: 25%
  - when: {strategy: [pubsub, pubsub-sharded], pubsub-buffer: 1MB}
    lost-connected: {min: 1}
  - when: {strategy: [pubsub, pubsub-sharded], pubsub-buffer: 32MB}
    lost: 0
  - when: {strategy: [streams, streams-group, hybrid]}
    lost: 0
    gaps: 0
