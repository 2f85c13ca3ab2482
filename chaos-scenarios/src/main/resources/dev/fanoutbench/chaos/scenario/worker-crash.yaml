name: worker-crash
question: Which worker loses or repeats jobs when it is killed in mid-work?

nodes: 2
warmup: 1s
duration: 10s

load:
  rate: 150
  arrivals: bursty
  burst: 150

jobs:
  worker: [pubsub, ack-before, ack-after, set-nx, unique-key]
  work: 5ms

# A burst is due at each full second and keeps both workers busy, so every kill interrupts a job.
faults:
  - {fault: kill-node, node: 1, at: 250ms}
  - {fault: kill-node, node: 2, at: 3250ms}
  - {fault: kill-node, node: 1, at: 6250ms, restart: renamed}
  - {fault: kill-node, node: 2, at: 9250ms, restart: renamed}

expect:
  - still-pending: 0
    dead-lettered: 0
    lost-without-fault: 0
  - when: {worker: pubsub}
    lost-unkept: {min: 1}
    # About a third is lost, and more on a machine where a worker is slow to restart.
    lost-share: 80%
    duplicated: 0
  - when: {worker: [ack-before, set-nx]}
    lost-acknowledged: {min: 1}
    lost-share: 10%
    duplicated: 0
  - when: {worker: ack-after}
    done-more-than-once: {min: 1, max: 150}
    lost: 0
  - when: {worker: unique-key}
    lost: 0
    duplicated: 0
