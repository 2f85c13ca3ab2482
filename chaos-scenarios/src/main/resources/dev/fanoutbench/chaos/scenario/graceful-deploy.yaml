name: graceful-deploy
question: Does a graceful shutdown save what a kill loses?

strategy: [pubsub, streams-group, streams]
nodes: 2
warmup: 2s
duration: 10s

load:
  clients: 80
  rooms: 4
  rate: 200 # messages per second, over all rooms
  payload: 128

reconnect:
  delay: 250ms
  jitter: 50%

faults:
  # SIGTERM: the node flushes, acknowledges, and closes its clients with code 1012.
  - fault: stop-node
    node: each
    at: 15%
    over: 70%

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
