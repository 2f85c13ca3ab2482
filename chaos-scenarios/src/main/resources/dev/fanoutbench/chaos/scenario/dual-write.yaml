name: dual-write
question: What is lost when the producer dies between its commit and XADD?

nodes: 1
warmup: 1s
duration: 12s

load:
  rate: 200

jobs:
  worker: unique-key
  producer: [dual-write, outbox]
  # In a real program few kills land between commit and XADD. Here that window is most of the time.
  commit-gap: 50ms

faults:
  - {fault: kill-producer, at: 1s}
  - {fault: kill-producer, at: 5s}
  - {fault: kill-producer, at: 9s}

expect:
  - duplicated: 0
    still-pending: 0
    out-of-order: 0
    dead-lettered: 0
    lost-without-fault: 0
  - when: {producer: dual-write}
    lost-unsent: {min: 1}
    lost-share: 10%
  - when: {producer: outbox}
    lost: 0
