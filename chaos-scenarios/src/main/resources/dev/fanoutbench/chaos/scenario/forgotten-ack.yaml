name: forgotten-ack
question: What happens when a worker does its jobs and never acknowledges them?

nodes: 1
warmup: 2s
duration: 8s

load:
  rate: 1000

node:
  # The stream is full by the end of warm-up, so whatever grows after that is the pending list.
  maxlen: 2000
  claim-idle: 10m

jobs:
  worker: [ack-after, no-ack]
  max-pending: 1000
  patience: 2s

expect:
  - lost: 0
    duplicated: 0
  - when: {worker: ack-after}
    pending-entries: 0
    memory-growth: 128KB
    alarms: 0
  - when: {worker: no-ack}
    pending-entries: {min: 1001}
    memory-growth: {min: 256KB}
    alarms: {min: 1}
