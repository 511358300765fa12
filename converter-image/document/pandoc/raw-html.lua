-- Markdown may hold HTML. Most writers drop it with all its text, and the EPUB writer fetches
-- what it links to. So it is read as a part of the document, and the tags that are left over go.

local TAGS = {}
for name in ([[a abbr address article aside audio b bdi bdo big blockquote br button caption center cite code col
  colgroup dd del details dfn div dl dt em embed figcaption figure font footer h1 h2 h3 h4 h5 h6 header hr i iframe
  img input ins kbd label li link main mark meta nav nobr object ol p picture pre q rp rt ruby s samp script section
  small source span strike strong style sub summary sup svg table tbody td tfoot th thead time tr tt u ul var video
  wbr]]):gmatch('%w+') do
  TAGS[name] = true
end

local from_markdown = os.getenv('SOURCE_FORMAT') == 'md'
local target = os.getenv('TARGET_FORMAT')
local has_html = false

-- `List<String>` and `<your name>` are text.
local function note_html(raw)
  local name = raw.text:match('^</?(%a[%w-]*)')
  if raw.t == 'RawInline' and name and not TAGS[name:lower()] then return pandoc.Str(raw.text) end
  has_html = true
  -- The reader keeps only a page's `main`, and only one image of a `figure`.
  for _, tag in ipairs { 'main', 'figure', 'figcaption' } do
    raw.text = raw.text:gsub('(</?)' .. tag .. '%f[%W]', '%1div')
  end
  return raw
end

-- Notes and the boxes of task lists would not survive the way through HTML, so they wait here.
local function reread(document)
  local waiting = {}
  local function set_aside(inline)
    waiting[#waiting + 1] = inline
    return pandoc.Span('?', { ['data-waiting'] = tostring(#waiting) })
  end
  local function take_back(span)
    return waiting[tonumber(span.attributes.waiting or span.attributes['data-waiting'])]
  end
  local function set_box_aside(word)
    if word.text == '☐' or word.text == '☒' then return set_aside(word) end
  end
  local rest = document:walk { Note = set_aside }:walk { Str = set_box_aside }
  local page = pandoc.write(rest, 'html', { wrap_text = 'wrap-none' })
  document.blocks = pandoc.read(page, 'html+raw_html').blocks
  return document:walk { Span = take_back }
end

local function drop()
  return {}
end

function Pandoc(document)
  if from_markdown then
    document = document:walk { RawInline = note_html, RawBlock = note_html }
    if target == 'html' then return document end
    if has_html then document = reread(document) end
  end
  return document:walk { RawInline = drop, RawBlock = drop }
end
