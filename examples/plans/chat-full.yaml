question: What does the product in chat.yaml really lose and need?
strategy: [pubsub, streams, hybrid]
warmup: 2s
duration: 40s
load:
  clients: 3000
  rooms: 4000
  rooms-per-client: 5
  size-skew: 0
  rate: 1000
  payload: 500
  arrivals: poisson
node: {max-age: 10s}
faults:
  - {fault: flaky-clients, at: 0s, for: 40s, every: 30s, away: 1s, away-p99: 4s}
  - {fault: stop-node, node: each, at: 27s, over: 10s}
