# Run "mvn package" in this folder first.
name: spring-streams
command: [java, "@jvm.options", -jar, target/chat.jar, "--server.port={port}", --spring.profiles.active=streams, "--chat.retention={maxlen}"]
ready-timeout: 2m
subscribe: ws://127.0.0.1:{port}/stomp
protocol: stomp
destination: /rooms/{room}
connect-headers: {heart-beat: "3000,3000"}
subscribe-headers: {after: "{cursor}"}
resume:
  cursor: "cursor:{cursor}"
  gap: "event:gap"
publish:
  via: stream
  to: room:{room}
