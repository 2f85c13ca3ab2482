name: random
question: Does the promise of Streams hold under a random mix of faults?

strategy: [pubsub, streams, hybrid]
nodes: 3
warmup: 2s
duration: 24s

load:
  clients: 72
  rooms: 6
  skew: 1
  publishers: 3
  rate: 200
  arrivals: poisson

reconnect:
  delay: 200ms
  backoff: 2

redis:
  # Redis must keep its data when killed. With aof, a kill during a slow sync loses writes.
  persistence: aof-always

# Each mix injects one fault at a time, and the mixes overlap. Another --seed draws other faults.
faults:
  - fault: random
    at: 5%
    over: 70%
    every: 4s
    mix:
      - {fault: kill-node, node: any, restart: [same, renamed]}
      - {fault: stop-node, node: any}
      - {fault: pause-node, node: any, for: [300ms, 2s]}
      - {fault: kill-redis, down: [0s, 1s]}
  - fault: random
    at: 5%
    over: 75%
    every: 2s
    mix:
      - {fault: reset-link, link: [client-node, node-redis], node: any}
      - {fault: reset-link, link: publisher-redis}
      - {fault: black-hole, link: [client-node, node-redis], node: any, for: [300ms, 1500ms]}
      - {fault: delay-link, link: [client-node, node-redis], by: 50ms, for: 1s}
      - {fault: cap-link, link: node-redis, node: any, to: 20KB, for: 1s}
      - {fault: lose-replies, link: [node-redis, publisher-redis], for: 300ms}
      - {fault: stall-clients, share: 20%, for: 1s}
      - {fault: drop-clients, share: [10%, 100%], for: [100ms, 1s]}

expect:
  - unexpected: 0
    corrupted: 0
    lost-without-fault: 0
    lost-share: 50%
  - when: {strategy: [pubsub, pubsub-sharded]}
    lost-silently: {min: 1}
  - when: {strategy: [pubsub, pubsub-sharded], retry: never}
    duplicated: 0
    out-of-order: 0
  - when: {strategy: [streams, hybrid, streams-replicated], retry: never, resume: true}
    lost: 0
    duplicated: 0
    out-of-order: 0
