-- Reads plain text as paragraphs of lines, with nothing in it taken for markup.

local NO_BREAK_SPACE = '\u{a0}'

local function keep_spacing(line)
  local function fixed(spaces)
    return NO_BREAK_SPACE:rep(#spaces)
  end
  return (line:gsub('\t', '    '):gsub('^ +', fixed):gsub('  +', fixed))
end

function Reader(input)
  local blocks, lines = pandoc.List(), pandoc.List()
  for line in (tostring(input):gsub('\f', '\n') .. '\n\n'):gmatch('(.-)\n') do
    if line:find('[^ \t]') then
      if #lines > 0 then lines:insert(pandoc.LineBreak()) end
      lines:extend(pandoc.Inlines(keep_spacing(line)))
    elseif #lines > 0 then
      blocks:insert(pandoc.Para(lines))
      lines = pandoc.List()
    end
  end
  return pandoc.Pandoc(blocks)
end
