name: trim-overrun
question: Is a client told when it was away for longer than the stream keeps messages?

strategy: [streams, hybrid]
nodes: 2
warmup: 2s
duration: 8s

load:
  clients: 40
  rooms: 2
  rate: 400

node:
  # A room gets 800 messages while the clients are away.
  maxlen: [200, 10000]

faults:
  - fault: drop-clients
    share: 20%
    at: 20%
    for: 4s

expect:
  - unexpected: 0
    corrupted: 0
    lost-without-fault: 0
    duplicated: 0
    out-of-order: 0
    lost-vs-predicted: 125%
  - when: {strategy: [streams, hybrid, streams-replicated], maxlen: 200}
    lost-trimmed: {min: 1}
    lost-silently: 0
    lost-seam: 0
    lost-vs-predicted: 100%
    gaps: {min: 1}
  - when: {strategy: [streams, hybrid, streams-replicated], maxlen: 10000}
    lost: 0
    gaps: 0
