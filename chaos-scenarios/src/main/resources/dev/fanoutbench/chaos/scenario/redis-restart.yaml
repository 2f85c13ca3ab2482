name: redis-restart
question: What survives a crash of Redis, with each kind of persistence?

strategy: [pubsub, streams]
nodes: 2
warmup: 2s
duration: 8s

load:
  clients: 80
  rooms: 4
  rate: 200 # messages per second, over all rooms
  payload: 128

redis:
  persistence: [none, rdb, aof]

faults:
  # The dropped clients can catch up only if the stream survives the restart.
  - fault: drop-clients
    share: 20%
    at: 20%
    for: 40%
  - fault: kill-redis
    at: 40%
    down: 500ms

expect:
  - unexpected: 0
    corrupted: 0
    lost-without-fault: 0
    publish-outage: {min: 500ms, max: 5s}
    lost-share: 20%
    out-of-order: 0
  - when: {strategy: [pubsub, pubsub-sharded]}
    lost: {min: 1}
    duplicated: 0
  - when: {strategy: [streams, hybrid], persistence: [none, rdb]}
    publishes-lost-by-redis: {min: 1}
    lost-redis: {min: 1}
    lost-share: 8%
    lost-away: 0
    lost-seam: 0
    gaps: {min: 1}
  - when: {strategy: [streams, hybrid], persistence: aof}
    lost: 0
    duplicated: 0
    publishes-lost-by-redis: 0
