name: drained-deploy
question: Does draining behind a load balancer save messages, or only spread the reconnects?

strategy: [pubsub, streams]
nodes: 2
warmup: 2s
duration: 14s

load:
  clients: 80
  rooms: 4
  rate: 200 # messages per second, over all rooms
  payload: 128

reconnect:
  delay: 250ms
  jitter: 50%

balancer:
  health-check: 500ms
  draining: 3s # A node that is stopped gets no new connections, and keeps its open ones this long.
  idle-timeout: 60s

node:
  drain: [0s, 2s] # The time over which a node closes its clients.

faults:
  - fault: stop-node
    node: each
    at: 10%
    over: 80%

expect:
  - unexpected: 0
    corrupted: 0
    lost-without-fault: 0
    disconnects: {min: 1}
    # A server that replays nothing loses 100% of what is published while its clients are away.
    lost-vs-predicted: 200%
  - when: {strategy: [pubsub, pubsub-sharded, streams-group]}
    lost: {min: 1}
    duplicated: 0
    out-of-order: 0
  - when: {strategy: [streams, hybrid, streams-replicated], resume: true}
    lost: 0
    duplicated: 0
    out-of-order: 0
    gaps: 0
