package dev.fanoutbench.redis.stream;

/** Lua functions that are prepended to the scripts that use them. */
public final class LuaHelpers {
  /** {@code field(map, name)} returns the value after a name in a reply such as XINFO's. */
  public static final String FIELD =
      """
      local function field(map, name)
        for i = 1, #map, 2 do if map[i] == name then return map[i + 1] end end
      end
      """;

  /**
   * {@code limited(entry, max)} returns the bytes that an entry adds to a reply. An entry of more
   * than {@code max} bytes has its fields replaced by their size.
   */
  public static final String LIMITED =
      """
      local function limited(entry, max)
        local size, fields = 0, entry[2] or {}
        for i = 1, #fields do size = size + #fields[i] end
        if size <= max then return size + 16 * #fields + 32 end
        entry[2] = size
        return 32
      end
      """;

  /**
   * {@code page(after, read)} collects entries from {@code read(after, count)} up to the limits in
   * ARGV[1..3], and returns what {@link StreamPage} reads. It first reads one entry, and then more
   * at a time, but never more than would fit the page if they had the last entry's size.
   */
  static final String PAGE =
      LIMITED
          + """
          local function page(after, read)
            local count, space, max = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
            local entries, left, step = {}, {}, 1
            while true do
              local got, size = read(after, step), 0
              for _, entry in ipairs(got) do
                after, size = entry[1], limited(entry, max)
                space = space - size
                if space >= 0 or #entries == 0 then entries[#entries + 1] = entry else left[#left + 1] = after end
              end
              if #got < step then return {entries, left, #left} end
              step = math.min(4 * step, MAX_STEP, count - #entries, math.floor(space / size))
              if step < 1 then return {entries, left, 1} end
            end
          end
          """
              .replace("MAX_STEP", Integer.toString(PageQuery.MAX_STEP));

  /**
   * {@code spared(id)} returns whether {@code XTRIM ACKED} (Redis 8.2) may have kept this entry and
   * removed later ones. It keeps only pending entries, so afterwards the stream's oldest entry is
   * some group's oldest pending one. After any other trim, a group's oldest pending ID is normally
   * older than the stream's oldest entry, or nothing is pending.
   */
  static final String SPARED =
      FIELD
          + """
      local function spared(id)
        if (redis.REDIS_VERSION_NUM or 0) < 0x080200 then return false end
        local pending, oldest = false, {}
        for _, info in ipairs(redis.call('XINFO', 'GROUPS', KEYS[1])) do
          local group = field(info, 'name')
          if field(info, 'pending') > 0 then
            oldest[redis.call('XPENDING', KEYS[1], group, '-', '+', 1)[1][1]] = true
            pending = pending or #redis.call('XPENDING', KEYS[1], group, id, id, 1) > 0
          end
        end
        if not pending then return false end
        local info = redis.call('XINFO', 'STREAM', KEYS[1])
        return field(info, 'entries-added') > field(info, 'length') and oldest[field(info, 'first-entry')[1]]
      end
      """;

  private LuaHelpers() {}
}
