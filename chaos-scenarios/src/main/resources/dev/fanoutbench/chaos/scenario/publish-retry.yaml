name: publish-retry
question: What does a publisher do to its clients when it retries after a lost reply?

strategy: [pubsub, streams]
nodes: 2
warmup: 2s
duration: 6s

load:
  clients: 80
  rooms: 4
  rate: 200 # messages per second, over all rooms
  payload: 128
  retry: [never, blind, deduplicated]

faults:
  - fault: lose-replies
    link: publisher-redis
    at: 25%
    for: 300ms
  - fault: lose-replies
    link: publisher-redis
    at: 60%
    for: 300ms

expect:
  - lost: 0
    out-of-order: 0
    unexpected: 0
    corrupted: 0
    publish-outage: 5s
  - when: {retry: never}
    publishes-unknown: {min: 1}
    duplicated: 0
  - when: {retry: blind}
    duplicated: {min: 1}
    publishes-not-accepted: 0
  - when: {retry: deduplicated}
    duplicated: 0
    publishes-unknown: 0
    publishes-failed: 0
