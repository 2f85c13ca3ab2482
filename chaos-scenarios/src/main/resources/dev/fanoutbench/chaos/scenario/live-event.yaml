name: live-event
question: What happens when everybody joins one huge room at the same moment?

strategy: [pubsub, streams]
nodes: 2
warmup: 2s
duration: 10s

load:
  clients: 4000
  rooms: 1
  join-at: 20% # clients are connected from the start, and all join now
  rate: 10
  payload: 200

expect:
  # Each client is owed every message from the moment when its join is confirmed.
  - lost: 0
    unexpected: 0
    corrupted: 0
    duplicated: 0
    out-of-order: 0
    disconnects: 0
    gaps: 0
