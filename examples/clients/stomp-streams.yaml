# Run "npm ci" in this folder, and "mvn package" in ../spring first.
name: stompjs-spring-streams
command: [java, "@../spring/jvm.options", -jar, ../spring/target/chat.jar, "--server.port={port}", --spring.profiles.active=streams, "--chat.retention={maxlen}"]
ready-timeout: 2m
subscribe: ws://127.0.0.1:{port}/stomp
client:
  command: [node, --max-old-space-size=256, stomp.js, /rooms/]
publish:
  via: stream
  to: room:{room}
