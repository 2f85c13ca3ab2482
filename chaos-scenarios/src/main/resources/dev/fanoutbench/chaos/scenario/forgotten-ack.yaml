name: forgotten-ack
question: What happens when a worker does its jobs and never acknowledges them?

nodes: 1
warmup: 2s
duration: 8s

load:
  rate: 1000
  payload: 32

# Nothing is trimmed, so the stream grows by some 500KB in both variants. With a maxlen, XAUTOCLAIM
# would drop trimmed entries from the pending list, which would then stay about the stream's size.
node:
  claim-idle: 10m

jobs:
  worker: [ack-after, no-ack]
  max-pending: 1000
  patience: 2s

expect:
  - lost: 0
    duplicated: 0
    out-of-order: 0
    dead-lettered: 0
  - when: {worker: ack-after}
    pending-entries: 0
    still-pending: 0
    memory-growth: 768KB
    alarms: 0
  - when: {worker: no-ack}
    pending-entries: {min: 10000}
    memory-growth: {min: 1MB}
    alarms: {min: 1}
