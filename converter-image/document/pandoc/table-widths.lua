-- In a docx, columns of no stated width run off the page. Each gets a share that grows with its longest cell.

local grid_of = dofile(pandoc.path.join { pandoc.path.directory(PANDOC_SCRIPT_FILE), 'grid.lua' })

function Table(table)
  table.attributes.layout = nil
  if os.getenv('TARGET_FORMAT') ~= 'docx' then return table end
  local shares, total = {}, 0
  for _, row in ipairs(grid_of(table)) do
    for index, cell in ipairs(row) do
      shares[index] = math.max(shares[index] or 0, math.min(#pandoc.utils.stringify(cell), 40))
    end
  end
  for index in ipairs(table.colspecs) do total = total + (shares[index] or 0) + 5 end
  for index, column in ipairs(table.colspecs) do column[2] = ((shares[index] or 0) + 5) / total end
  return table
end
