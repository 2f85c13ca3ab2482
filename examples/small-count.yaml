name: small-count
question: Does a small COUNT hold a node back when Redis is a millisecond away?

strategy: streams
nodes: 1
warmup: 2s
duration: 4s

load:
  clients: 10
  rooms: 1
  rate: 1000

node:
  count: [1, 16, 512]

redis:
  round-trip: 1ms

expect:
  - lost: 0
