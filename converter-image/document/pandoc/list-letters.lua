-- Markdown and the cells of a text's tables count only in digits. There a list with letters or Roman numbers, to which
-- the text may refer, becomes text.

local function label_of(number, list)
  local item = pandoc.OrderedList({ { pandoc.Plain 'x' } }, pandoc.ListAttributes(number, list.style, list.delimiter))
  return pandoc.write(pandoc.Pandoc { item }, 'plain'):match('%S+')
end

local function spelled_out(list)
  if not (list.style:find('Alpha') or list.style:find('Roman')) then return nil end
  local blocks = pandoc.Blocks {}
  for index, item in ipairs(list.content) do
    local line = pandoc.Inlines(label_of(list.start + index - 1, list) .. ' ')
    if item[1] and (item[1].t == 'Plain' or item[1].t == 'Para') then line:extend(item:remove(1).content) end
    blocks:insert(pandoc.Para(line))
    blocks:extend(item)
  end
  return blocks
end

local FILTERS = {
  md = { OrderedList = spelled_out },
  txt = { Table = function(table) return table:walk { OrderedList = spelled_out } end },
}

return { FILTERS[os.getenv('TARGET_FORMAT')] or {} }
