# A few large rooms and many small ones. Two cores can play this product in full: see feeds-full.yaml.
clients: 2000
rooms: 200
rooms-per-client: 1
size-skew: 1
rate: 1500
payload: 200
drops: {every: 20s, away: 2s}
deploys-per-day: 2160 # one in each 40 s
retention: 10s
