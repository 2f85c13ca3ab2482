/**
 * Rooms on Redis Streams, in which a client that reconnects misses nothing.
 *
 * <p>A client subscribes to {@code /rooms/NAME}. Every MESSAGE has a {@code cursor} header, and the
 * client sends the last one back as the {@code after} header of its next SUBSCRIBE. The header
 * {@code event} is {@code message} for a text, {@code subscribed} for the first cursor, and {@code
 * gap} if messages may have been trimmed, in which case the client should reload its state.
 *
 * <p>There is no switch from replay to live delivery, at which a message could be lost or repeated.
 * A {@link example.streams.Subscription} always asks for what follows its cursor, and gets it from
 * memory or from Redis. Nothing is queued for a slow client, which only falls behind.
 *
 * <p>This needs Redis 7 or later, and not a cluster, where one XREAD cannot name all rooms.
 */
package example.streams;
