-- The writer of plain text prints the TeX of any formula with a fraction or a root. On one line it can set them.

if os.getenv('TARGET_FORMAT') ~= 'txt' then return {} end

local function grouped(braces)
  local inside = braces:sub(2, -2)
  local is_one_thing = inside:gsub('_%w$', ''):find('^%a$') or inside:find('^\\%a+$') or inside:find('^[%d.]+$')
  return is_one_thing and braces or '(' .. inside .. ')'
end

-- Without brackets of its own, a half of x would read as `1/2x`.
local function fraction(before, above, below, after)
  local line = grouped(above) .. '/' .. grouped(below)
  local stands_alone = (before == '' or before:find('[=+(<>,-]')) and (after == '' or after:find('[=+)<>,.-]'))
  return before .. (stands_alone and line or '(' .. line .. ')') .. after
end

-- As plain signs these take their limits beside them, not above and below.
local OPERATORS = { sum = '\\text{∑}', prod = '\\text{∏}', int = '\\text{∫}', lim = '\\text{lim}', limits = '' }

function Math(math)
  local tex = math.text:gsub('\\(%a+)', OPERATORS):gsub('(\\[dt]?frac)%s*(%d)(%d)', '%1{%2}{%3}')
  local previous
  while tex ~= previous do
    previous = tex
    tex = tex:gsub('\\sqrt%s*(%b{})', function(inside) return '√' .. grouped(inside) end)
    tex = tex:gsub('\\sqrt%s*%[([^%]]*)%]%s*(%b{})', function(degree, inside)
      return '{' .. grouped(inside) .. '}^{1/' .. degree .. '}'
    end)
    tex = tex:gsub('([^%s\\]?)%s*\\[dt]?frac%s*(%b{})%s*(%b{})%s*(%S?)', fraction)
  end
  local formula = pandoc.Math('InlineMath', tex)
  -- What cannot be set even so, like a matrix, keeps the TeX that its author wrote.
  if not pandoc.write(pandoc.Pandoc { pandoc.Plain { formula } }, 'plain'):find('^%$') then return formula end
end
