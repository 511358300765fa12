-- Takes off what the writers of text and Markdown would garble or write as HTML.

local function content(element)
  return element.content
end

local function bare(element)
  element.attr = pandoc.Attr()
  return element
end

-- Text straight inside a `div` is a paragraph of its own.
local function as_paragraphs(div)
  return div.content:map(function(block) return block.t == 'Plain' and pandoc.Para(block.content) or block end)
end

-- Writers make room with empty lines in a heading's style.
local function unless_empty(heading)
  if #heading.content == 0 then return {} end
end

local FILTERS = {
  txt = { Div = as_paragraphs, SmallCaps = content, Strikeout = content },
  md = { Header = unless_empty, Div = as_paragraphs, Span = content, Image = bare, Link = bare },
}

return { FILTERS[os.getenv('TARGET_FORMAT')] or {} }
