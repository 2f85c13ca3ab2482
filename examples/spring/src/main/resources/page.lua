-- Reads up to ARGV[2] entries after the cursor ARGV[1]. As a script, it cannot race with a trim.
-- Returns 'gap' or 'whole', the ID that the page follows, and then each entry's ID and text.
local stream, cursor = KEYS[1], ARGV[1]

-- Trimming removes the oldest entries first, so nothing is missing while the cursor's own is there.
local anchor = redis.call('XREVRANGE', stream, cursor, '-', 'COUNT', 1)[1]
local start = anchor and anchor[1] or '0-0'
local gap = start ~= cursor

-- The cursor of an empty room has no entry, so any removal counts. This needs Redis 7.
if cursor == '0-0' and redis.call('EXISTS', stream) == 1 then
  local reply, info = redis.call('XINFO', 'STREAM', stream), {}
  for i = 1, #reply, 2 do
    info[reply[i]] = reply[i + 1]
  end
  gap = info['entries-added'] > info['length']
end

local page = { gap and 'gap' or 'whole', start }
for _, entry in ipairs(redis.call('XRANGE', stream, '(' .. start, '+', 'COUNT', ARGV[2])) do
  table.insert(page, entry[1])
  table.insert(page, entry[2][2])
end
return page
