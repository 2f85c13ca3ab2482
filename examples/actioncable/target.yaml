# Install Debian's puma, ruby-actioncable, ruby-railties and ruby-redis first.
name: actioncable
command: [puma, --environment, production, --bind, "tcp://127.0.0.1:{port}", config.ru]
ready-timeout: 1m
subscribe: ws://127.0.0.1:{port}/cable
protocol: actioncable
identifier: {channel: RoomChannel, room: "{room}"}
publish:
  via: socket
  body: '{"action":"speak","text":{payload}}'
  ack: '"spoken":true'
