name: partition
question: What do connected clients miss while their node cannot reach Redis?

strategy: [pubsub, streams-group, streams, hybrid]
nodes: 2
warmup: 2s
duration: 12s

load:
  clients: 80
  rooms: 4
  rate: 200 # messages per second, over all rooms
  payload: 128

faults:
  # Long enough for the node to time out its connections.
  - fault: black-hole
    link: node-redis
    node: 1
    at: 15%
    for: 7s

expect:
  - unexpected: 0
    corrupted: 0
    lost-without-fault: 0
    disconnects: 0
    silence: {min: 1s}
    recovery: 15s
    # Half of the clients miss 7 of 14 seconds, plus the time that their node takes to reconnect.
    lost-share: 40%
  - when: {strategy: [pubsub, pubsub-sharded]}
    lost-connected: {min: 1}
    duplicated: 0
    out-of-order: 0
  - when: {strategy: [streams, streams-group, hybrid]}
    lost: 0
    duplicated: 0
    out-of-order: 0
    gaps: 0
