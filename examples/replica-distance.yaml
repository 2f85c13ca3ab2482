question: What does waiting for a replica add to the latency?
strategy: [streams, streams-replicated]
nodes: 1
repeat: 3
warmup: 4s
duration: 4s
load: {clients: 20, rooms: 4, rate: [200, 2000], arrivals: poisson}
redis: {replica-round-trip: [1ms, 5ms]}
