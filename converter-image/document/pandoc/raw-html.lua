-- Drops the tags that a reader did not understand. The EPUB writer would fetch what they link to.

if os.getenv('SOURCE_FORMAT') == 'md' and os.getenv('TARGET_FORMAT') == 'html' then return {} end

local function drop()
  return {}
end

return { { RawInline = drop, RawBlock = drop } }
