-- Not a filter: the filters for tables load it, to see a table as rows and columns.

local function rows_of(table)
  local rows = pandoc.List(table.head.rows):clone()
  for _, body in ipairs(table.bodies) do
    rows:extend(body.head)
    rows:extend(body.body)
  end
  return rows .. table.foot.rows
end

-- The blocks of each cell, by row and column. A merged cell stands in its first place, and the others are empty.
return function(table)
  local rows = rows_of(table)
  local grid = rows:map(function() return pandoc.List() end)
  for y, row in ipairs(rows) do
    local x = 1
    for _, cell in ipairs(row.cells) do
      while grid[y][x] do x = x + 1 end
      for below = y, math.min(y + cell.row_span - 1, #rows) do
        for beside = x, x + cell.col_span - 1 do grid[below][beside] = pandoc.Blocks {} end
      end
      grid[y][x] = cell.contents
    end
    for column = 1, #table.colspecs do grid[y][column] = grid[y][column] or pandoc.Blocks {} end
  end
  return grid
end
