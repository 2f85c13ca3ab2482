urls: ["wss://chat.example.com/rooms/{room}"]
stop: [docker, compose, restart, chat]
headers:
  Authorization: Bearer ${TOKEN}
resume:
  cursor: '"id":"{cursor}"'
  query: after
  gap: '"type":"gap"'
publish:
  via: http
  to: https://chat.example.com/publish/{room}
