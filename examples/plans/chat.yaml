# Many small rooms on each socket. Two cores can play this product in full: see chat-full.yaml.
clients: 3000
rooms: 4000
rooms-per-client: 5
size-skew: 0
rate: 1000
payload: 500
drops: {every: 30s, away: 1s, away-p99: 4s}
deploys-per-day: 2160 # one in each 40 s
retention: 10s
