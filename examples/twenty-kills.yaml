name: twenty-kills
question: With a unique key, is each of 100,000 jobs done exactly once through 20 random kills?

nodes: 2
warmup: 0s
duration: 100s

load:
  rate: 1000
  arrivals: poisson

jobs:
  worker: unique-key
  entities: 100
  # Keeps the workers busy, so that most kills find jobs in flight.
  work: 1ms

faults:
  - fault: random
    at: 2s
    over: 90s
    every: 4500ms
    mix:
      - {fault: kill-node, node: any, restart: [same, renamed]}

expect:
  - done-once: {min: 100000}
    done-more-than-once: 0
    lost: 0
    dead-lettered: 0
    still-pending: 0
