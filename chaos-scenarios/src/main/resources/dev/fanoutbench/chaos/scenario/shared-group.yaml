name: shared-group
question: What does one consumer group for all nodes lose, with no fault at all?

strategy: [streams-shared-group, streams-group]
nodes: [2, 3]
warmup: 2s
duration: 6s

load:
  clients: 120
  rooms: 4
  rate: 200 # messages per second, over all rooms
  payload: 128

expect:
  - duplicated: 0
    out-of-order: 0
    unexpected: 0
    corrupted: 0
    publishes-not-accepted: 0
  # Each entry goes to only one of the N nodes, so (N-1)/N of the deliveries are lost.
  - when: {strategy: streams-shared-group, nodes: 2}
    lost-share: {min: 45%, max: 55%}
  - when: {strategy: streams-shared-group, nodes: 3}
    lost-share: {min: 62%, max: 72%}
  - when: {strategy: [pubsub, pubsub-sharded, streams, streams-group, hybrid]}
    lost: 0
