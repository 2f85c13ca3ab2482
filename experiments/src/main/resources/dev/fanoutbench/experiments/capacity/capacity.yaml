name: capacity
question: What is the highest rate that holds, with nothing lost and no growing backlog?

strategy: [pubsub, streams]
nodes: 1
warmup: 6s # Each run has a fresh node, whose JIT compiler needs this long.
duration: 4s

load:
  clients: 1000
  rooms: 100
  rate: 1000
