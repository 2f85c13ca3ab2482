name: redis-failover
question: Does a failover to a lagging replica lose writes that Redis acknowledged?

strategy: [pubsub, streams, hybrid, streams-replicated]
nodes: 2
warmup: 2s
duration: 12s

load:
  clients: 80
  rooms: 4
  rate: 200 # messages per second, over all rooms
  payload: 128

redis:
  topology: sentinel

faults:
  # Connected clients get the unreplicated writes from the old master. The dropped clients do not.
  - fault: drop-clients
    share: 20%
    at: 15%
    for: 55%
  - fault: fail-over
    at: 20%
    lag: 1s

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
  # A fifth of the clients miss the second that the replica lacks. The others get duplicates,
  # because their cursors are gone and the stream is replayed from its start.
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
