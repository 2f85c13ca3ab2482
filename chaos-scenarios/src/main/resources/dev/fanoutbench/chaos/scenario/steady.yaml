name: steady
question: What latency does each strategy have when nothing goes wrong?

strategy: [pubsub, streams-group, streams]
nodes: 2
warmup: 2s
duration: 10s

load:
  clients: 80
  rooms: 4
  rate: 200 # messages per second, over all rooms
  payload: 128

expect:
  - lost: 0
    duplicated: 0
    out-of-order: 0
    unexpected: 0
    corrupted: 0
    publishes-not-accepted: 0
