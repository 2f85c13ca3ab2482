name: reference
question: What does each server lose when every node is killed once?

nodes: 2
warmup: 0s
duration: 8s

load:
  clients: 40
  rooms: 1
  rate: 100

reconnect:
  delay: 250ms
  jitter: 0%

faults:
  - fault: kill-node
    node: each
    at: 2s
    over: 6s

expect:
  - unexpected: 0
    disconnects: {min: 1}
