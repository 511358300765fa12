-- Reshapes what a writer would drop, garble or write as HTML.

local to_inlines = pandoc.utils.blocks_to_inlines

local function content(element)
  return element.content
end

local function rows_of(table)
  local rows = pandoc.List(table.head.rows):clone()
  for _, body in ipairs(table.bodies) do
    rows:extend(body.head)
    rows:extend(body.body)
  end
  return rows .. table.foot.rows
end

local function space()
  return pandoc.Space()
end

-- A row is a line with tabs between its cells, as word processors save it. Drawn tables break words to fit.
local function table_as_lines(table)
  local lines = pandoc.List()
  for _, row in ipairs(rows_of(table)) do
    if #lines > 0 then lines:insert(pandoc.LineBreak()) end
    for index, cell in ipairs(row.cells) do
      if index > 1 then lines:insert(pandoc.Str('\t')) end
      lines:extend(to_inlines(cell.contents, { pandoc.Space() }):walk { LineBreak = space })
    end
  end
  return pandoc.List(table.caption.long) .. { pandoc.Para(lines) }
end

-- A Markdown table always has a header, which would else be empty.
local function with_header(table)
  local body = table.bodies[1]
  if #table.head.rows > 0 or not body or #body.body < 2 then return nil end
  table.head = pandoc.TableHead { body.body:remove(1) }
  return table
end

-- Columns of no stated width run off the page. Each gets a share that grows with its longest cell.
local function with_widths(table)
  local shares, total = {}, 0
  for _, row in ipairs(rows_of(table)) do
    for index, cell in ipairs(row.cells) do
      shares[index] = math.max(shares[index] or 0, math.min(#pandoc.utils.stringify(cell.contents), 40))
    end
  end
  for index in ipairs(table.colspecs) do total = total + (shares[index] or 0) + 5 end
  for index, column in ipairs(table.colspecs) do column[2] = ((shares[index] or 0) + 5) / total end
  return table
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
  txt = { Table = table_as_lines, Div = as_paragraphs, SmallCaps = content, Strikeout = content },
  md = { Header = unless_empty, Table = with_header, Div = as_paragraphs, Span = content, Image = bare, Link = bare },
  docx = { Table = with_widths },
}

return { FILTERS[os.getenv('TARGET_FORMAT')] or {} }
