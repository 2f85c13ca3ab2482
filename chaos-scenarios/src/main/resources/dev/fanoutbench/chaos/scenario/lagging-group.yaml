name: lagging-group
question: Does trimming spare the entries that a group has not read?

nodes: 1
warmup: 1s
duration: 8s

load:
  rate: 500

node:
  maxlen: [500, 10000]

jobs:
  worker: unique-key

faults:
  - {fault: kill-node, node: 1, at: 1s, down: 3s}

expect:
  - duplicated: 0
    still-pending: 0
    dead-lettered: 0
    lost-acknowledged: 0
    lost-without-fault: 0
  - when: {maxlen: 500}
    lost-trimmed: {min: 500}
    lost-share: 75%
    alarms: {min: 1}
  - when: {maxlen: 10000}
    lost: 0
    alarms: 0
