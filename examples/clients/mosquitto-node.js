// One node: a Mosquitto broker, and a bridge from the Redis channels room:NAME to its topics rooms/NAME.
// The harness cannot publish by MQTT, and Mosquitto has no cluster, so each broker gets its own copy.
import { spawn } from "node:child_process";
import { createServer } from "node:http";
import { Redis } from "ioredis";
import mqtt from "mqtt";

const [config, brokerPort, readyPort] = process.argv.slice(2);

// Debian installs the broker outside an ordinary user's PATH.
const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };
spawn("mosquitto", ["-c", config], { env, stdio: "inherit" }).on("exit", (code) => process.exit(code ?? 1));

const broker = mqtt.connect(`mqtt://127.0.0.1:${brokerPort}`, { reconnectPeriod: 50 });
broker.on("connect", () => broker.stream.setNoDelay(true));
broker.on("error", (error) => console.error(`the bridge cannot reach the broker: ${error.message}`));
const redis = new Redis(process.env.REDIS_URL);
redis.on("pmessage", (pattern, channel, message) => broker.publish(channel.replace("room:", "rooms/"), message, { qos: 1 }));

await Promise.all([redis.psubscribe("room:*"), new Promise((resolve) => broker.once("connect", resolve))]);
createServer((request, response) => response.end()).listen(Number(readyPort), "127.0.0.1");
