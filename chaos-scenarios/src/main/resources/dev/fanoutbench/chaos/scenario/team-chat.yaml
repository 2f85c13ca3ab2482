name: team-chat
question: What does a team chat lose, with many rooms on each socket, flaky clients and a deploy?

strategy: [pubsub, streams]
nodes: 2
warmup: 2s
duration: 20s

load:
  clients: 300
  rooms: 1000
  rooms-per-client: 20
  size-skew: 1 # a few rooms hold everybody, and most hold one or two
  skew: 0.7 # the large rooms are also the busy ones
  stay: 2m
  rate: 200
  arrivals: room-bursts
  burst: 5
  payload: 300

reconnect:
  delay: 250ms
  jitter: 50%

faults:
  - fault: flaky-clients
    at: 10%
    for: 80%
    share: 30%
    every: 10s
    away: 1s
    away-p99: 8s
    manner: silent
  - fault: stop-node
    node: each
    at: 25%
    over: 60%

expect:
  - unexpected: 0
    corrupted: 0
    duplicated: 0
    out-of-order: 0
    lost-without-fault: 0
    disconnects: {min: 1}
  - when: {strategy: [pubsub, pubsub-sharded, streams-group]}
    lost: {min: 1}
    lost-vs-predicted: 200%
  - when: {strategy: [streams, hybrid, streams-replicated], resume: true}
    lost: 0
    gaps: 0
