name: poison-message
question: What becomes of a job that can never be done, and of the jobs behind it?

nodes: 2
warmup: 1s
duration: 12s

load:
  rate: 100
  arrivals: bursty
  burst: 20

jobs:
  worker: unique-key
  poison-jobs: 2
  poison: [throw, crash]
  max-deliveries: 3

expect:
  # The handler counts the attempts itself, independently of Redis.
  - dead-lettered: {min: 2, max: 2}
    fewest-attempts: {min: 3}
    most-attempts: 3
    still-pending: 0
    lost: 0
    duplicated: 0
    alarms: {min: 1}
  - when: {poison: throw}
    max-latency: 1s
