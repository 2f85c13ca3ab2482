name: managed-failover
question: What does a managed Redis lose, repeat and refuse in a failover that takes seconds?

strategy: [pubsub, streams, hybrid, streams-replicated]
nodes: 2
warmup: 2s
duration: 14s

load:
  clients: 80
  rooms: 4
  rate: 200 # messages per second, over all rooms
  payload: 128

reconnect:
  rewind: near # After a reset, resume from shortly before the cursor.

redis:
  topology: endpoint
  old-connections: stay # They are left on what is now a replica.
  failover-time: 3s
  round-trip: 1ms
  replica-round-trip: 1ms

faults:
  # Connected clients get the unreplicated writes from the old master. The dropped clients do not.
  - fault: drop-clients
    share: 20%
    at: 15%
    for: 55%
  - fault: fail-over
    at: 20%
    lag: 500ms

expect:
  - unexpected: 0
    corrupted: 0
    lost-without-fault: 0
    publish-outage: 10s
    lost-share: 25%
  - when: {strategy: [pubsub, pubsub-sharded]}
    lost: {min: 1}
    duplicated: 0
    out-of-order: 0
  - when: {strategy: [streams, hybrid]}
    publishes-lost-by-redis: {min: 1}
    lost-redis: {min: 1}
    lost-share: 4%
    lost-away: 0
    lost-seam: 0
    out-of-order: 0
  # It pays by refusing publishes whenever the master has no replica.
  - when: {strategy: streams-replicated}
    publishes-not-accepted: {min: 1}
    publishes-lost-by-redis: 0
    lost: 0
    duplicated: 0
    out-of-order: 0
    gaps: 0
