package dev.fanoutbench.impl.strategy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.stream.LuaHelpers;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The rules by which nodes remove streams and groups from Redis. A script checks and removes
 * atomically, so that it never deletes a message that another program has just added.
 *
 * @param forgetAfter how long a node is idle before its groups and consumers are removed
 * @param expire how long a room is idle before its stream is removed; empty for never
 */
public record StreamCleanupPolicy(Duration forgetAfter, Optional<Duration> expire) {
  /**
   * How long the stream of a room that never had a message outlasts the room's last client. A
   * client that returns later gets a gap. It is fixed, since all nodes must agree on it.
   */
  static final Duration EMPTY_ROOM_LIFETIME = Duration.ofSeconds(30);

  /** Removes dead nodes. Sets {@code inUse} if a live node or another program has a group. */
  private static final String FORGET_NODES =
      LuaHelpers.FIELD
          + """
          local inUse, removed = false, 0
          for _, info in ipairs(redis.call('XINFO', 'GROUPS', KEYS[1])) do
            local group = field(info, 'name')
            local shared = group == ARGV[2]
            if shared or group:sub(1, #ARGV[3]) == ARGV[3] then
              local consumers, gone = redis.call('XINFO', 'CONSUMERS', KEYS[1], group), 0
              for _, consumer in ipairs(consumers) do
                if field(consumer, 'idle') > tonumber(ARGV[1]) then
                  gone = gone + 1
                  if shared and field(consumer, 'pending') == 0 then
                    redis.call('XGROUP', 'DELCONSUMER', KEYS[1], group, field(consumer, 'name'))
                    removed = 1
                  end
                end
              end
              if gone < #consumers then
                inUse = true
              elseif gone > 0 and not shared then
                removed = redis.call('XGROUP', 'DESTROY', KEYS[1], group)
              end
            else
              inUse = true
            end
          end
          """;

  /**
   * Removes an expired stream. Racing nodes may each add an entry to an empty stream, but only a
   * few do. An ID before the year 2001 is a program's own number, not a time, and gives no age.
   */
  private static final String REMOVE_STREAM =
      """
      local length, expire = redis.call('XLEN', KEYS[1]), tonumber(ARGV[6])
      if inUse or (length > 16 and expire == 0) or redis.call('EXISTS', unpack(KEYS, 2)) > 0 then return removed end
      local function hasMessage()
        local from = '-'
        for i = 1, length do
          local entry = redis.call('XRANGE', KEYS[1], from, '+', 'COUNT', 1)[1]
          if #entry[2] ~= 2 or entry[2][1] ~= ARGV[4] or entry[2][2] ~= '1' then return true end
          from = '(' .. entry[1]
        end
        return false
      end
      local lifetime = expire
      if length > 0 and length <= 16 and not hasMessage() then
        lifetime = math.min(tonumber(ARGV[5]), expire > 0 and expire or math.huge)
      end
      if lifetime == 0 then return removed end
      local last = tonumber(field(redis.call('XINFO', 'STREAM', KEYS[1]), 'last-generated-id'):match('%d+'))
      local now = redis.call('TIME')
      if last < 1e12 or now[1] * 1000 + now[2] / 1000 - last < lifetime then return removed end
      return redis.call('UNLINK', KEYS[1])
      """;

  private static final byte[] GROUPS_SCRIPT = (FORGET_NODES + "return removed").getBytes(UTF_8);
  private static final byte[] ROOM_SCRIPT = (FORGET_NODES + REMOVE_STREAM).getBytes(UTF_8);

  /**
   * Returns the command that removes dead nodes' groups from a stream, and their consumers from the
   * shared group. A consumer there stays until its pending entries have been claimed.
   */
  public Command removeDeadNodes(String key) {
    return Command.on(
        key,
        "EVAL",
        GROUPS_SCRIPT,
        1,
        key,
        forgetAfter.toMillis(),
        RoomKeys.SHARED_GROUP,
        RoomKeys.NODE_GROUP_PREFIX);
  }

  /**
   * Like {@link #removeDeadNodes}, but also removes the stream if it has expired and has no group
   * in use and no {@link RoomLease}. The reply is 1 if anything was removed.
   */
  Command sweep(String room) {
    String key = RoomKeys.room(room);
    List<String> leases = RoomLease.keys(room);
    return Command.on(
        key,
        List.of("EVAL", ROOM_SCRIPT, 1 + leases.size(), key, leases),
        List.of(
            forgetAfter.toMillis(),
            RoomKeys.SHARED_GROUP,
            RoomKeys.NODE_GROUP_PREFIX,
            RoomKeys.OPENED),
        List.of(EMPTY_ROOM_LIFETIME.toMillis(), expire.orElse(Duration.ZERO).toMillis()));
  }

  /** Returns the shortest idle time after which a stream may be removed. */
  Duration shortestLifetime() {
    return expire
        .filter(time -> time.compareTo(EMPTY_ROOM_LIFETIME) < 0)
        .orElse(EMPTY_ROOM_LIFETIME);
  }
}
