name: cluster-reshard
question: What do slot migrations and the failover of a shard lose in a Redis Cluster?

strategy: [pubsub, pubsub-sharded, streams, hybrid]
nodes: 2
warmup: 2s
duration: 10s

load:
  clients: 80
  rooms: 4
  rate: 200 # messages per second, over all rooms
  payload: 128

redis:
  topology: cluster

faults:
  - fault: migrate-slots
    at: 15%
    over: 30%
  - fault: fail-over
    at: 55%

expect:
  - unexpected: 0
    corrupted: 0
    lost-without-fault: 0
    publish-outage: {min: 500ms, max: 10s}
    disconnects: 0
    lost-share: 20%
  - when: {strategy: [pubsub, pubsub-sharded]}
    duplicated: 0
    out-of-order: 0
  - when: {strategy: pubsub-sharded}
    lost-connected: {min: 1}
  # Redis may lose the last writes of the dead master; the nodes must lose nothing else.
  - when: {strategy: [streams, hybrid]}
    lost-connected: 0
    lost-seam: 0
    lost-unexplained: 0
    lost-share: 1%
    out-of-order: 0
