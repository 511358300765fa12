-- Markdown has no way to name a place, so each one that a link leads to gets an anchor in HTML.

if os.getenv('TARGET_FORMAT') ~= 'md' then return {} end

local linked = {}

local function note_link(link)
  if link.target:find('^#.') then linked[link.target:sub(2)] = true end
end

local function anchor(id)
  local escaped = id:gsub('[&"<>]', function(sign) return '&#' .. sign:byte() .. ';' end)
  return pandoc.RawInline('html', '<a id="' .. escaped .. '"></a>')
end

local function in_span(span)
  if linked[span.identifier] then return pandoc.Inlines { anchor(span.identifier) } .. span.content end
end

-- Viewers name a heading by its words.
local function in_heading(heading)
  local own_name = pandoc.text.lower(pandoc.utils.stringify(heading)):gsub('[^%w _\128-\255-]', ''):gsub(' ', '-')
  if not linked[heading.identifier] or heading.identifier == own_name then return nil end
  heading.content:insert(anchor(heading.identifier))
  return heading
end

return { { Link = note_link }, { Span = in_span, Header = in_heading } }
