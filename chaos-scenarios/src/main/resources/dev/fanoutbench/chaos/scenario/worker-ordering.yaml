name: worker-ordering
question: Are an entity's events done in order, with several workers and a crash?

nodes: 2
warmup: 1s
duration: 8s

load:
  rate: 200
  arrivals: bursty
  burst: 100

jobs:
  worker: unique-key
  entities: 8
  partitions: [1, 4]
  work: 2ms

faults:
  - {fault: kill-node, node: 1, at: 4050ms, restart: renamed}

expect:
  - lost: 0
    duplicated: 0
    still-pending: 0
    dead-lettered: 0
  - when: {partitions: 1}
    out-of-order: {min: 1}
  - when: {partitions: 4}
    out-of-order: 0
