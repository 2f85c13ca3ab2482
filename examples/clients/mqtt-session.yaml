# Install Mosquitto, and run "npm ci" in this folder first.
# A session lives in one broker, so run this with --nodes 1.
name: mqtt.js-session
command: [node, --max-old-space-size=256, mosquitto-node.js, "{dir}/mosquitto.conf", "{port}", "{port2}"]
files: [mosquitto.conf]
ready: http://127.0.0.1:{port2}/
subscribe: mqtt://127.0.0.1:{port}
client:
  command: [node, --max-old-space-size=256, mqtt.js, --keep-session]
publish:
  via: pubsub
  to: room:{room}
