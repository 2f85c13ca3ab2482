# Install Mosquitto, and run "npm ci" in this folder first.
name: mqtt.js-mosquitto
command: [node, --max-old-space-size=256, mosquitto-node.js, "{dir}/mosquitto.conf", "{port}", "{port2}"]
files: [mosquitto.conf]
ready: http://127.0.0.1:{port2}/
subscribe: mqtt://127.0.0.1:{port}
client:
  command: [node, --max-old-space-size=256, mqtt.js]
publish:
  via: pubsub
  to: room:{room}
