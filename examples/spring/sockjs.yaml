# Run "mvn package" in this folder first.
name: spring-sockjs
command: [java, "@jvm.options", -jar, target/chat.jar, "--server.port={port}", --spring.profiles.active=pubsub]
ready-timeout: 2m
subscribe: http://127.0.0.1:{port}/sockjs
protocol: stomp
sockjs: true
destination: /topic/{room}
connect-headers: {heart-beat: "3000,3000"}
publish:
  via: socket
  to: /app/rooms/{room}
  receipt: true
