name: mobile-network
question: What do clients lose if each drops about every 15 s, for about 2 s?

# The drops and the rate are those of AnyCable's nodejs-websocket-bench, in which Socket.IO
# delivered 84.55% without state recovery, and 100% with it.
strategy: [pubsub, streams]
nodes: 1
warmup: 2s
duration: 45s

load:
  clients: 1000
  rooms: 1
  rate: 2
  payload: 128

faults:
  - fault: flaky-clients
    at: 0s
    for: 100%
    every: 15s
    away: 2s
    manner: reset

expect:
  - unexpected: 0
    corrupted: 0
    duplicated: 0
    out-of-order: 0
  # Clients are away for 2 s in 15, which is 13% of the time.
  - when: {strategy: [pubsub, pubsub-sharded, streams-group]}
    lost-share: {min: 10%, max: 17%}
  - when: {strategy: [streams, hybrid, streams-replicated], resume: true}
    lost: 0
    gaps: 0
    disconnects: {min: 1}
