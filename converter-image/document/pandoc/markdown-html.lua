-- Reads back the web page that `markdown-reader.lua` saved, if it saved one.

local function with_formulas(span)
  if span.attributes.math then return pandoc.Math(span.attributes.math, span.attributes.tex) end
end

function Pandoc(document)
  local file = io.open(os.getenv('MARKDOWN_PAGE'))
  if not file then return nil end
  local notes = {}
  local function take_note(div)
    if not div.attributes.note then return nil end
    notes[div.attributes.note] = pandoc.Note(div.content)
    return {}
  end
  local function place_note(span)
    return notes[span.attributes.note]
  end
  local blocks = pandoc.read(file:read('a'), 'html').blocks
  document.blocks = blocks:walk { Span = with_formulas }:walk { Div = take_note }:walk { Span = place_note }
  return document
end
