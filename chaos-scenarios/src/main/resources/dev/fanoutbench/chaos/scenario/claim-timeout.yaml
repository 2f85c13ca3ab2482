name: claim-timeout
question: How long should a job be pending before another worker takes it over?

nodes: 3
warmup: 0s
duration: 12s

load:
  rate: 1.5
  arrivals: bursty
  burst: 3

node:
  claim-idle: [50ms, 200ms, 2s, 10m]

jobs:
  worker: ack-after
  entities: 3
  work: 400ms
  max-deliveries: 100
  patience: 5s

# Three jobs are due every two seconds, one for each worker. The first worker dies in mid-job.
faults:
  - {fault: kill-node, node: 1, at: 2200ms, restart: never}

expect:
  - lost: 0
    dead-lettered: 0
  - when: {claim-idle: [50ms, 200ms]}
    done-more-than-once: {min: 1}
    still-pending: 0
  - when: {claim-idle: 2s}
    duplicated: 0
    still-pending: 0
    max-latency: {min: 2s}
  - when: {claim-idle: 10m}
    duplicated: 0
    still-pending: {min: 1}
