/*
 * The least that a fan-out server can do for meter.c, which shows the rate that the kernel allows.
 * It has no Redis and no envelope, checks nothing, and blocks on a slow client. Linux and loopback
 * only, and no real client would accept its handshake.
 *
 *   relay PORT
 *
 * A room is the number after each '-' in the request's target. A client publishes to its first.
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#define MAX_SOCKETS 65536
#define MAX_ROOMS 65536
#define MAX_EACH 100
#define OUTPUT_BYTES (256 << 10)
#define WRITES_PER_SLICE 512

/* Every frame from the meter has a 4-byte header, a mask of zeros, and 128 bytes of text. */
#define HEADER_BYTES 4
#define MASK_BYTES 4
#define PAYLOAD_BYTES 128
#define FRAME_BYTES (HEADER_BYTES + MASK_BYTES + PAYLOAD_BYTES)

struct client {
  uint8_t *output;
  int output_bytes, queued;
  int room_count, rooms[MAX_EACH];
  int partial_bytes;
  uint8_t partial[FRAME_BYTES];
};

struct room {
  int size, *members;
};

static struct client clients[MAX_SOCKETS];
static struct room rooms[MAX_ROOMS];

/* The sockets with output, oldest first. The indexes wrap with their type. */
static int queue[MAX_SOCKETS];
static uint16_t queue_head, queue_tail;

static void require(int condition, const char *problem) {
  if (!condition) {
    fprintf(stderr, "relay: %s\n", problem);
    exit(2);
  }
}

static void join(int socket, unsigned long number) {
  struct client *client = &clients[socket];
  require(number < MAX_ROOMS && client->room_count < MAX_EACH, "too many rooms");
  struct room *room = &rooms[number];
  room->members = realloc(room->members, (room->size + 1) * sizeof(int));
  room->members[room->size++] = socket;
  client->rooms[client->room_count++] = number;
}

static void admit(int socket, int readable) {
  require(socket >= 0 && socket < MAX_SOCKETS - 1, "cannot accept a client");
  setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){1, 0}, sizeof(struct timeval));
  setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
  char request[8192] = "";
  for (ssize_t length = 0, fresh; !strstr(request, "\r\n\r\n"); length += fresh) {
    if ((fresh = recv(socket, request + length, sizeof request - 1 - length, 0)) <= 0) {
      close(socket);
      return;
    }
  }
  *strchr(request, '\r') = 0;
  for (char *dash = strchr(request, '-'); dash; dash = strchr(dash + 1, '-')) {
    join(socket, strtoul(dash + 1, NULL, 10));
  }
  require(clients[socket].room_count > 0, "a client named no room");
  clients[socket].output = malloc(OUTPUT_BYTES);
  dprintf(socket, "HTTP/1.1 101 Switching Protocols\r\n\r\n");
  struct epoll_event interest = {.events = EPOLLIN, .data.fd = socket};
  epoll_ctl(readable, EPOLL_CTL_ADD, socket, &interest);
}

static void dismiss(int socket) {
  struct client *client = &clients[socket];
  for (int i = 0; i < client->room_count; i++) {
    struct room *room = &rooms[client->rooms[i]];
    int *member = room->members;
    while (*member != socket) {
      member++;
    }
    *member = room->members[--room->size];
  }
  free(client->output);
  *client = (struct client){.queued = client->queued};
  close(socket);
}

static void flush(int socket) {
  struct client *client = &clients[socket];
  if (client->output_bytes > 0) {
    /* A write that fails is followed by a read that fails, which dismisses the client. */
    send(socket, client->output, client->output_bytes, MSG_NOSIGNAL);
    client->output_bytes = 0;
  }
}

static void broadcast(const struct room *room, const uint8_t *frames, int length) {
  for (int i = 0; i < room->size; i++) {
    struct client *member = &clients[room->members[i]];
    if (member->output_bytes + length > OUTPUT_BYTES) {
      flush(room->members[i]);
    }
    memcpy(member->output + member->output_bytes, frames, length);
    member->output_bytes += length;
    if (!member->queued) {
      member->queued = 1;
      queue[queue_tail++] = room->members[i];
    }
  }
}

static void receive(int socket) {
  static const uint8_t text_header[HEADER_BYTES] = {0x81, 126, 0, PAYLOAD_BYTES};
  static uint8_t input[OUTPUT_BYTES], frames[OUTPUT_BYTES];
  struct client *client = &clients[socket];
  uint8_t *end = mempcpy(input, client->partial, client->partial_bytes);
  ssize_t fresh = recv(socket, end, input + sizeof input - end, 0);
  if (fresh <= 0) {
    dismiss(socket);
    return;
  }
  uint8_t *in = input, *out = frames;
  for (end += fresh; end - in >= FRAME_BYTES; in += FRAME_BYTES) {
    out = mempcpy(out, text_header, HEADER_BYTES);
    out = mempcpy(out, in + HEADER_BYTES + MASK_BYTES, PAYLOAD_BYTES);
  }
  client->partial_bytes = end - in;
  memcpy(client->partial, in, client->partial_bytes);
  broadcast(&rooms[client->rooms[0]], frames, out - frames);
}

int main(int count, char **words) {
  require(count == 2, "give PORT");
  struct sockaddr_in address = {.sin_family = AF_INET,
                                .sin_port = htons(atoi(words[1])),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  int listening = socket(AF_INET, SOCK_STREAM, 0), readable = epoll_create1(0);
  setsockopt(listening, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
  require(bind(listening, (struct sockaddr *)&address, sizeof address) == 0, "cannot bind");
  listen(listening, SOMAXCONN);
  struct epoll_event interest = {.events = EPOLLIN, .data.fd = listening};
  epoll_ctl(readable, EPOLL_CTL_ADD, listening, &interest);
  for (;;) {
    static struct epoll_event events[4096];
    int ready = epoll_wait(readable, events, 4096, queue_head == queue_tail ? -1 : 0);
    for (int i = 0; i < ready; i++) {
      if (events[i].data.fd == listening) {
        admit(accept(listening, NULL, NULL), readable);
      } else {
        receive(events[i].data.fd);
      }
    }
    for (int i = 0; i < WRITES_PER_SLICE && queue_head != queue_tail; i++) {
      clients[queue[queue_head]].queued = 0;
      flush(queue[queue_head++]);
    }
  }
}
