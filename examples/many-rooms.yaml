name: many-rooms
question: Do 100,000 subscriptions go through a deploy on Streams with nothing lost or repeated?

strategy: streams
nodes: 2
warmup: 2s
duration: 40s

load:
  clients: 5000
  rooms: 20000
  rooms-per-client: 20
  rate: 200
  arrivals: poisson

faults:
  - fault: stop-node
    node: each
    at: 10%
    over: 80%

expect:
  - lost: 0
    duplicated: 0
    out-of-order: 0
    unexpected: 0
    gaps: 0
    disconnects: {min: 5000}
