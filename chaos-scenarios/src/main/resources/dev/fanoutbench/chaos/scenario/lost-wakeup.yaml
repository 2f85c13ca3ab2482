name: lost-wakeup
question: What does a missed Pub/Sub message cost when it is only a wake-up?

nodes: 1
warmup: 1s
duration: 8s

load:
  rate: 100

jobs:
  worker: [pubsub, unique-key]
  reads: wake-up
  poll: 1s

faults:
  - {fault: cut-subscriptions, at: 2s, for: 4s}

expect:
  - duplicated: 0
    still-pending: 0
    out-of-order: 0
    dead-lettered: 0
    lost-without-fault: 0
  - when: {worker: pubsub}
    lost-unkept: {min: 300}
    lost-share: 55%
  # Polling finds the jobs long before the wake-ups resume.
  - when: {worker: unique-key}
    lost: 0
    max-latency: {min: 800ms, max: 3s}
