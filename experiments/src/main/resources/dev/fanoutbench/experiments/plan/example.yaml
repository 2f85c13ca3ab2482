# A product, for "fanout-bench plan FILE". A key that is left out gets the default in its comment.
name: chat # the file's name

clients: 50000 # connected at the same time; 1000
rooms: 100000 # 100
rooms-per-client: 20 # 1
size-skew: 0 # room k has members in proportion to 1/k^skew; 0, which is even
skew: 0 # the same for a room's messages; 0
rate: 1000 # messages a second, over all rooms; 100
payload: 500 # bytes in a message; 500

drops: # how each client loses its connection; never
  every: 10m # the mean time between its drops; 10m
  away: 6s # the median absence; 5s
  away-p99: 5m # the absence that one in a hundred exceeds; the same as away

deploys-per-day: 3 # each restarts the nodes in turn; 1
failovers-per-year: 4 # of Redis; 0
max-p99: 250ms # 250ms

# reconnect-delay: 250ms # a client's wait after its node has stopped
# replica-lag: 20ms # how far the replica is behind when its master fails
# failover-time: 10s # how long Redis takes to fail over
# clients-per-node: 50000 # the most that you would put on one node
# retention: 20m # by default, enough for 999 absences in 1,000
