-- A web page's ruby arrives in brackets. The targets that are web pages themselves get it back above its word.

local target = os.getenv('TARGET_FORMAT')
if target ~= 'html' and target ~= 'epub' then return {} end

local function between(start, inlines, ending)
  return pandoc.Inlines { pandoc.RawInline('html', start) } .. inlines .. { pandoc.RawInline('html', ending) }
end

function Span(span)
  if span.classes:includes('ruby-word') then return between('<ruby>', span.content, '</ruby>') end
  if not span.classes:includes('ruby-reading') then return nil end
  return between('<rp>(</rp><rt>', pandoc.Inlines(pandoc.utils.stringify(span):sub(2, -2)), '</rt><rp>)</rp>')
end
