-- Reads Markdown as GitHub does. If it holds HTML, which most writers drop with all its text, the whole of it is
-- saved as a web page. That page gets the care of any other, and `markdown-html.lua` reads it back.

local TAGS = {}
for name in ([[a abbr address article aside audio b bdi bdo big blockquote br button canvas caption center cite code
  col colgroup dd del details dfn div dl dt em embed fieldset figcaption figure font footer form h1 h2 h3 h4 h5 h6
  header hr i iframe img input ins kbd label legend li link main mark math meta nav nobr object ol optgroup option p
  picture pre q rb rp rt ruby s samp script section select small source span strike strong style sub summary sup svg
  table tbody td template textarea tfoot th thead time tr tt u ul var video wbr]]):gmatch('%w+') do
  TAGS[name] = true
end

local ALERTS = { note = true, tip = true, important = true, warning = true, caution = true }

local function read(text, extensions, options)
  local ok, document = pcall(pandoc.read, text, 'gfm' .. extensions, options)
  -- Text between two rules at the top only looks like front matter.
  return ok and document or pandoc.read(text, 'gfm-yaml_metadata_block' .. extensions, options)
end

-- Pandoc finds a formula in `$5-$10` and in `$HOME/$USER`.
local function is_false_formula(math, following)
  if math.mathtype ~= 'InlineMath' or not following or following.t ~= 'Str' then return false end
  return following.text:find('^%d') or following.text:find('^[%a{]') and math.text:find('[/:_.,=-]$')
end

local function without_false_formulas(document)
  local real, unreal = 0, 0
  local function restore(inlines)
    for index, inline in ipairs(inlines) do
      if inline.t == 'Math' and is_false_formula(inline, inlines[index + 1]) then
        inlines[index], unreal = pandoc.Str('$' .. inline.text .. '$'), unreal + 1
      elseif inline.t == 'Math' then
        real = real + 1
      end
    end
    return inlines
  end
  return document:walk { Inlines = restore }, unreal > 0 and real == 0
end

local function alert_as_quote(div)
  if not ALERTS[div.classes[1]] then return nil end
  div.content[1] = pandoc.Para { pandoc.Strong(pandoc.utils.stringify(div.content[1])) }
  return pandoc.BlockQuote(div.content)
end

-- `List<String>` and `<your name>` are text. Inside a drawing or a formula, any name is a tag.
local function tell_tags_from_text(document)
  local has_html, is_foreign = false, false
  local function judge(raw)
    local slash, name = raw.text:match('^<(/?)(%a[%w-]*)')
    if raw.t == 'RawInline' and name then
      if name == 'svg' or name == 'math' then is_foreign = slash == '' end
      if not is_foreign and not TAGS[name:lower()] then return pandoc.Str(raw.text) end
    end
    has_html = true
  end
  return document:walk { RawInline = judge, RawBlock = judge }, has_html
end

-- Notes and formulas would not come back from their usual HTML, so they get markup of their own.
local function as_page(blocks)
  local notes = pandoc.Blocks {}
  local body = blocks:walk {
    Math = function(math) return pandoc.Span('?', { ['data-math'] = math.mathtype, ['data-tex'] = math.text }) end,
    Note = function(note)
      local number = tostring(#notes + 1)
      notes:insert(pandoc.Div(note.content, { ['data-note'] = number }))
      return pandoc.Span('?', { ['data-note'] = number })
    end,
  }
  return '<!DOCTYPE html><body>' .. pandoc.write(pandoc.Pandoc(notes .. body), 'html', { wrap_text = 'wrap-none' })
end

function Reader(input, options)
  local text = tostring(input)
  local document, has_only_false_formulas = without_false_formulas(read(text, '', options))
  -- The words between two prices may have markup, which a second reading finds.
  if has_only_false_formulas then document = read(text, '-tex_math_dollars', options) end
  local has_html
  document, has_html = tell_tags_from_text(document:walk { Div = alert_as_quote })
  if has_html and os.getenv('TARGET_FORMAT') ~= 'html' then
    assert(assert(io.open(os.getenv('MARKDOWN_PAGE'), 'w')):write(as_page(document.blocks))):close()
    document.blocks = {}
  end
  return document
end
