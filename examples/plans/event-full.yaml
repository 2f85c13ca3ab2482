question: What does the product in event.yaml really lose and need?
strategy: [pubsub, streams, hybrid]
warmup: 2s
duration: 40s
load:
  clients: 1000
  rooms: 10
  rooms-per-client: 1
  size-skew: 0
  rate: 200
  payload: 2048
  arrivals: poisson
node: {max-age: 10s}
faults:
  - {fault: flaky-clients, at: 0s, for: 40s, every: 15s, away: 1s}
  - {fault: stop-node, node: each, at: 27s, over: 10s}
