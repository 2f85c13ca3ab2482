question: What does the product in feeds.yaml really lose and need?
strategy: [pubsub, streams, hybrid]
warmup: 2s
duration: 40s
load:
  clients: 2000
  rooms: 200
  rooms-per-client: 1
  size-skew: 1
  rate: 1500
  payload: 200
  arrivals: poisson
node: {max-age: 10s}
faults:
  - {fault: flaky-clients, at: 0s, for: 40s, every: 20s, away: 2s}
  - {fault: stop-node, node: each, at: 27s, over: 10s}
