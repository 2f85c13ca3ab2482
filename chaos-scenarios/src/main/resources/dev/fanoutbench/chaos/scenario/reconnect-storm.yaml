name: reconnect-storm
question: What happens when every client comes back at the same moment?

strategy: [pubsub, streams, hybrid]
nodes: 2
warmup: 2s
duration: 10s

load:
  clients: 1000
  rooms: 10
  rate: 200

faults:
  - fault: drop-clients
    share: 100%
    at: 20%
    for: 3s

expect:
  - unexpected: 0
    corrupted: 0
    lost-without-fault: 0
    duplicated: 0
    out-of-order: 0
    disconnects: {min: 1}
    recovery: 10s
    lost-vs-predicted: 125%
  - when: {strategy: [pubsub, pubsub-sharded, streams-group]}
    lost-away: {min: 1}
  - when: {strategy: [streams, hybrid, streams-replicated], resume: true}
    lost: 0
    gaps: 0
