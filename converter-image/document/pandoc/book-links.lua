-- The EPUB reader puts the name of its page before each `id` and each inner link, which breaks a link between pages.
-- The anchors named `place-1` and so on are unique in the book already, and no link leads to any other.

if os.getenv('SOURCE_FORMAT') ~= 'epub' then return {} end

local function place_in(name)
  return name:match('[#_](place%-%d+)$')
end

local function rename(element)
  element.identifier = element.t == 'Span' and place_in(element.identifier) or ''
  if element.t == 'Span' and element.identifier == '' and #element.content == 0 then return {} end
  return element
end

local function relink(link)
  local place = link.target:find('^#') and place_in(link.target)
  if place then link.target = '#' .. place end
  return rename(link)
end

local function unless_empty(paragraph)
  if #paragraph.content == 0 then return {} end
end

return {
  { Span = rename, Div = rename, Header = rename, CodeBlock = rename, Code = rename, Link = relink },
  { Para = unless_empty },
}
