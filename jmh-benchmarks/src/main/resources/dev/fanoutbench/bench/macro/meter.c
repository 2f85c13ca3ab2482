/*
 * An open-loop WebSocket meter that knows nothing of any server's envelope, and shares no code
 * with the harness. Linux and loopback only. It answers no pings, so keep a run short.
 *
 *   meter PORT PATH CLIENTS RATE SECONDS WARMUP_SECONDS [ROOMS [EACH]]
 *
 * Room k is PATH followed by k. The first client of each room also publishes to it. A payload is
 * 128 bytes, and holds its message's number; latency runs from the time at which that was due.
 *
 * With EACH above 1, a client joins that many rooms, evenly spaced, at /rooms?join=A,B. Each room
 * then has one more client, which is in no other room, as its publisher.
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <time.h>
#include <unistd.h>

#define SECOND_NS INT64_C(1000000000)
#define PAYLOAD_BYTES 128
#define HEADER_BYTES 8
#define DIGITS 10
#define SIGN '#'
#define MAX_FRAME_BYTES 512
#define MAX_EACH 100
#define MAX_NAME_BYTES 64
#define BATCH 256
#define TICK_NS 5000
#define TICKS (5 * SECOND_NS / TICK_NS)

struct client {
  int socket;
  int64_t *next_numbers; /* One for each room, at the room's number divided by room_stride. */
  size_t partial_bytes;
  uint8_t partial[MAX_FRAME_BYTES];
};

static struct client *clients;
static int client_count, room_count, room_stride;
static int64_t rate, first_timed, message_count, origin_ns;
static int64_t received, latency_ticks[TICKS];

static void require(int condition, const char *problem) {
  if (!condition) {
    fprintf(stderr, "meter: %s\n", problem);
    exit(2);
  }
}

static int64_t now_ns(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * SECOND_NS + time.tv_nsec;
}

static int64_t due_ns(int64_t number) { return origin_ns + number * SECOND_NS / rate; }

static int join(int port, const char *target) {
  struct sockaddr_in server = {
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  int connection = socket(AF_INET, SOCK_STREAM, 0);
  require(connect(connection, (struct sockaddr *)&server, sizeof server) == 0, "cannot connect");
  setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
  dprintf(connection,
          "GET %s HTTP/1.1\r\n"
          "Host: localhost\r\n"
          "Connection: Upgrade\r\n"
          "Upgrade: websocket\r\n"
          "Sec-WebSocket-Version: 13\r\n"
          "Sec-WebSocket-Key: ZmFub3V0LWJlbmNoLWtleQ==\r\n\r\n",
          target);
  /* Peeked at, so that a frame right behind the answer stays in the socket. */
  char answer[2048], *end = NULL;
  while (!end) {
    ssize_t length = recv(connection, answer, sizeof answer, MSG_PEEK);
    require(length > 0, "the server hung up in the handshake");
    end = memmem(answer, length, "\r\n\r\n", 4);
  }
  require(strncmp(answer, "HTTP/1.1 101", 12) == 0, "the server refused the handshake");
  recv(connection, answer, end + 4 - answer, 0);
  return connection;
}

/* Writes the request target of a client that is in `each` rooms, of which `first` is one. */
static void name_rooms(char *target, const char *path, int first, int each) {
  if (each == 1) {
    sprintf(target, "%s%d", path, first);
    return;
  }
  for (int i = 0; i < each; i++) {
    int room = (first + i * room_stride) % room_count;
    target += sprintf(target, "%s%s%d", i ? "," : "/rooms?join=", strrchr(path, '/') + 1, room);
  }
}

static void encode(uint8_t *frame, int64_t number) {
  static const uint8_t text_with_zero_mask[HEADER_BYTES] = {0x81, 0x80 | 126, 0, PAYLOAD_BYTES};
  uint8_t *payload = mempcpy(frame, text_with_zero_mask, HEADER_BYTES);
  memset(payload, '.', PAYLOAD_BYTES);
  payload[0] = SIGN;
  for (int place = DIGITS; place > 0; place--, number /= 10) {
    payload[place] = '0' + number % 10;
  }
}

/* Message n goes to room n % room_count. In a single room, all that is due leaves in one write. */
static void *publish(void *nothing) {
  static uint8_t frames[BATCH][HEADER_BYTES + PAYLOAD_BYTES];
  for (int64_t next = 0; next < message_count;) {
    struct timespec due = {due_ns(next) / SECOND_NS, due_ns(next) % SECOND_NS};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
    int publisher = clients[next % room_count].socket, count = 0;
    do {
      encode(frames[count++], next++);
    } while (room_count == 1 && count < BATCH && next < message_count && due_ns(next) <= now_ns());
    /* A write that fails shows as messages that never arrive. */
    send(publisher, frames, count * sizeof frames[0], MSG_NOSIGNAL);
  }
  return nothing;
}

/* Only a number beyond the last in its room counts, so a duplicate cannot make up for a loss. */
static void record(struct client *client, const uint8_t *text, size_t length, int64_t arrival_ns) {
  const uint8_t *sign = memchr(text, SIGN, length);
  if (!sign || sign + DIGITS >= text + length) {
    return;
  }
  int64_t number = 0;
  for (int place = 1; place <= DIGITS; place++) {
    number = number * 10 + sign[place] - '0';
  }
  int64_t *next_number = &client->next_numbers[number % room_count / room_stride];
  if (number >= first_timed && number >= *next_number) {
    int64_t ticks = (arrival_ns - due_ns(number)) / TICK_NS;
    require(ticks >= 0, "a message came before it was sent");
    latency_ticks[ticks < TICKS ? ticks : TICKS - 1]++;
    *next_number = number + 1;
    received++;
  }
}

static void receive(struct client *client) {
  static uint8_t input[256 << 10];
  uint8_t *end = mempcpy(input, client->partial, client->partial_bytes), *frame = input;
  ssize_t fresh = recv(client->socket, end, input + sizeof input - end, MSG_DONTWAIT);
  int64_t arrival_ns = now_ns();
  if (fresh <= 0) {
    close(client->socket);
    return;
  }
  for (end += fresh; end - frame >= 4;) {
    int extended = frame[1] >= 126;
    uint8_t *text = frame + (extended ? 4 : 2);
    size_t length = extended ? frame[2] * 256 + frame[3] : frame[1];
    require(frame[1] <= 126 && length + 4 <= MAX_FRAME_BYTES, "a frame is too long");
    if (text + length > end) {
      break;
    }
    record(client, text, length, arrival_ns);
    frame = text + length;
  }
  client->partial_bytes = end - frame;
  memcpy(client->partial, frame, client->partial_bytes);
}

static double percentile_ms(int percent) {
  int64_t ticks = 0;
  for (int64_t below = 0; below * 100 < received * percent; ticks++) {
    below += latency_ticks[ticks];
  }
  return ticks * TICK_NS / 1e6;
}

int main(int count, char **words) {
  require(count >= 7, "give PORT PATH CLIENTS RATE SECONDS WARMUP_SECONDS [ROOMS [EACH]]");
  client_count = atoi(words[3]);
  room_count = count > 7 ? atoi(words[7]) : 1;
  require(room_count > 0 && client_count % room_count == 0, "rooms must share clients evenly");
  int each = count > 8 ? atoi(words[8]) : 1;
  require(each > 0 && each <= MAX_EACH && room_count % each == 0, "EACH must divide ROOMS");
  require(strlen(words[2]) < MAX_NAME_BYTES / 2 && strchr(words[2], '/'), "PATH is not usable");
  room_stride = room_count / each;
  int members = client_count / room_count * each + (each > 1);
  client_count += each > 1 ? room_count : 0;
  rate = atol(words[4]);
  first_timed = rate * atol(words[6]);
  message_count = first_timed + rate * atol(words[5]);

  clients = calloc(client_count, sizeof *clients);
  int readable = epoll_create1(0);
  for (int i = 0; i < client_count; i++) {
    char target[MAX_EACH * MAX_NAME_BYTES];
    name_rooms(target, words[2], i % room_count, i < room_count ? 1 : each);
    clients[i].socket = join(atoi(words[1]), target);
    clients[i].next_numbers = calloc(each, sizeof(int64_t));
    struct epoll_event interest = {.events = EPOLLIN, .data.u32 = i};
    epoll_ctl(readable, EPOLL_CTL_ADD, clients[i].socket, &interest);
  }

  /* Subscriptions get a moment to reach Redis. */
  origin_ns = now_ns() + SECOND_NS / 2;
  pthread_t publisher;
  pthread_create(&publisher, NULL, publish, NULL);
  int64_t expected = (message_count - first_timed) * members;
  while (received < expected && now_ns() < due_ns(message_count) + SECOND_NS) {
    struct epoll_event events[512];
    int ready = epoll_wait(readable, events, 512, 100);
    for (int i = 0; i < ready; i++) {
      receive(&clients[events[i].data.u32]);
    }
  }
  printf("{\"expected\":%ld,\"received\":%ld,\"p50_ms\":%.3f,\"p99_ms\":%.3f}\n", expected,
         received, percentile_ms(50), percentile_ms(99));
}
