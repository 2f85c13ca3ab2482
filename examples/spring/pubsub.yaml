# Run "mvn package" in this folder first.
name: spring-pubsub
command: [java, "@jvm.options", -jar, target/chat.jar, "--server.port={port}", --spring.profiles.active=pubsub]
ready-timeout: 2m
subscribe: ws://127.0.0.1:{port}/stomp
protocol: stomp
destination: /topic/{room}
connect-headers: {heart-beat: "3000,3000"}
publish:
  via: pubsub
  to: room:{room}
