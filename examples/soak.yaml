name: soak
question: Do Streams keep their promise through half an hour of random faults?

strategy: streams
nodes: 3
warmup: 10s
duration: 30m

load:
  clients: 240
  rooms: 12
  skew: 1
  publishers: 3
  rate: 200
  arrivals: poisson

reconnect:
  delay: 200ms
  backoff: 2

redis:
  # With aof, a kill during a slow sync loses writes.
  persistence: aof-always

# Node 1 is never killed or stopped, so that any leak in it accumulates.
faults:
  - fault: random
    at: 0s
    over: 98%
    every: 20s
    mix:
      - {fault: kill-node, node: [2, 3], restart: [same, renamed]}
      - {fault: stop-node, node: [2, 3]}
      - {fault: pause-node, node: any, for: [300ms, 2s]}
      - {fault: kill-redis, down: [0s, 1s]}
  - fault: random
    at: 0s
    over: 98%
    every: 5s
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
  - lost: 0
    duplicated: 0
    out-of-order: 0
    unexpected: 0
