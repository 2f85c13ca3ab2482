# Large rooms with large messages. Two cores can play this product in full: see event-full.yaml.
clients: 1000
rooms: 10
rooms-per-client: 1
size-skew: 0
rate: 200
payload: 2048
drops: {every: 15s, away: 1s}
deploys-per-day: 2160 # one in each 40 s
retention: 10s
