name: drop
question: What does each stack lose when the connections to one of two nodes are reset?

nodes: 2
warmup: 0s
duration: 4s

load:
  clients: 40
  rooms: 1
  rate: 100

reconnect:
  delay: 1s
  jitter: 0%

faults:
  # A publisher on a socket is on node 1, and goes on publishing.
  - {fault: reset-link, link: client-node, node: 2, at: 1s}

expect:
  - unexpected: 0
    disconnects: {min: 1}
