-- Fits tables to text and Markdown, which have no merged cells and no blocks inside a cell.

local target = os.getenv('TARGET_FORMAT')
if target ~= 'txt' and target ~= 'md' then return {} end

local grid_of = dofile(pandoc.path.join { pandoc.path.directory(PANDOC_SCRIPT_FILE), 'grid.lua' })
local stringify = pandoc.utils.stringify

local function joined(lines, separator)
  local inlines = pandoc.Inlines {}
  for index, line in ipairs(lines) do
    if index > 1 then inlines:insert(separator) end
    inlines:extend(line)
  end
  return inlines
end

-- A cell's blocks as lines, in which the items of a list keep their marks.
local function lines_of(blocks, lines)
  for _, block in ipairs(blocks) do
    if block.t == 'BulletList' or block.t == 'OrderedList' then
      for index, item in ipairs(block.content) do
        local first = #lines + 1
        local mark = block.t == 'BulletList' and '• ' or (block.start + index - 1) .. '. '
        lines[first] = pandoc.Inlines(mark) .. (lines_of(item, lines)[first] or pandoc.Inlines {})
      end
    elseif block.t == 'Div' or block.t == 'BlockQuote' then
      lines_of(block.content, lines)
    elseif block.t == 'CodeBlock' then
      for line in block.text:gmatch('[^\n]+') do lines:insert(pandoc.Inlines { pandoc.Code(line) }) end
    else
      local line = pandoc.utils.blocks_to_inlines { block }
      if #line > 0 then lines:insert(line) end
    end
  end
  return lines
end

local function on_one_line(blocks, separator)
  return joined(lines_of(blocks, pandoc.List()), separator):walk {
    LineBreak = function() return separator end,
    Str = function(word) return pandoc.Str((word.text:gsub('\t', ' '))) end,
    Math = function(math) return pandoc.Math('InlineMath', (math.text:gsub('\n', ' '))) end,
  }
end

-- A row is a line with tabs between its cells, as word processors save it. Drawn tables break words to fit.
local function as_lines(grid)
  local lines = grid:map(function(row)
    return joined(row:map(function(cell) return on_one_line(cell, pandoc.Space()) end), pandoc.Str('\t'))
  end)
  return pandoc.Para(joined(lines, pandoc.LineBreak()))
end

-- Any other table would be written as HTML. This kind always has a header, so the first of several rows is it.
local function as_pipe_table(grid, colspecs)
  local rows = grid:map(function(row)
    return row:map(function(cell) return { pandoc.Plain(on_one_line(cell, pandoc.RawInline('html', '<br>'))) } end)
  end)
  local columns = pandoc.List(colspecs)
  local alignments, widths = columns:map(function(column) return column[1] end), columns:map(function() return 0 end)
  local header = #rows > 1 and rows:remove(1) or {}
  return pandoc.utils.from_simple_table(pandoc.SimpleTable({}, alignments, widths, header, rows))
end

local function holds(blocks, kind)
  local found = false
  blocks:walk { [kind] = function() found = true end }
  return found
end

-- Inner tables are fitted first, and leave a `div` of this class.
local FITTED = 'fitted-table'

local function holds_table(blocks)
  local found = false
  blocks:walk { Div = function(div) found = found or div.classes:includes(FITTED) end }
  return found
end

local function is_filled(cell)
  return stringify(cell):gsub('\u{a0}', ''):find('%S') or holds(cell, 'Image')
end

-- Whether a row only places its content on the page, as in an e-mail or a form with tables inside it.
local function is_layout(row, table)
  local filled = row:filter(is_filled)
  local may_be_layout = table.attributes.layout or #table.colspecs == 1
  for _, cell in ipairs(filled) do
    if holds_table(cell) then return true end
    local has_lines = #lines_of(cell, pandoc.List()) > 1 or #filled == 1 and holds(cell, 'LineBreak')
    if may_be_layout and (has_lines or holds(cell, 'Header')) then return true end
  end
  return table.attributes.layout and #table.colspecs == 1
end

local function as_paragraph(block)
  return block.t == 'Plain' and pandoc.Para(block.content) or block
end

-- The rows of data stay tables, and the cells of the others follow one another.
function Table(table)
  local blocks, data = pandoc.Blocks(table.caption.long):map(as_paragraph), pandoc.List()
  local function end_data()
    if data:find_if(function(row) return row:find_if(is_filled) end) then
      blocks:insert(target == 'txt' and as_lines(data) or as_pipe_table(data, table.colspecs))
    end
    data = pandoc.List()
  end
  for _, row in ipairs(grid_of(table)) do
    if is_layout(row, table) then
      end_data()
      for _, cell in ipairs(row:filter(is_filled)) do blocks:extend(cell:map(as_paragraph)) end
    else
      data:insert(row)
    end
  end
  end_data()
  if #blocks == 0 then return {} end
  return pandoc.Div(blocks, { class = FITTED })
end
