-- Keeps only the metadata that is wanted. Some keys, like `cover-image` and `css`, would make Pandoc read files.

local source = os.getenv('SOURCE_FORMAT')
local target = os.getenv('TARGET_FORMAT')
local preserve = os.getenv('PRESERVE_METADATA') == 'true'
local stringify = pandoc.utils.stringify

local PROPERTIES = { 'title', 'author', 'subject', 'keywords', 'description' }

local function each_value(value)
  if value == nil then return {} end
  return pandoc.utils.type(value) == 'List' and value or { value }
end

local function as_blocks(value)
  local kind = pandoc.utils.type(value)
  if kind == 'Blocks' then return value end
  return { pandoc.Para(kind == 'Inlines' and value or stringify(value)) }
end

-- The Word reader takes the paragraphs of a title page for metadata, and front matter is meant to be shown.
local function title_page(meta)
  local blocks = pandoc.List()
  for _, key in ipairs { 'title', 'subtitle', 'author', 'date', 'abstract' } do
    for _, value in ipairs(each_value(meta[key])) do
      local text = as_blocks(value)
      blocks:extend(key == 'title' and { pandoc.Header(1, pandoc.utils.blocks_to_inlines(text)) } or text)
    end
  end
  return blocks
end

local function first_heading(blocks)
  local heading = blocks:find_if(function(block) return block.t == 'Header' and stringify(block) ~= '' end)
  return heading and stringify(heading)
end

function Pandoc(document)
  local meta, kept = document.meta, {}
  for _, key in ipairs(preserve and PROPERTIES or {}) do
    local texts = pandoc.List(each_value((meta.properties or {})[key] or meta[key])):map(stringify)
    if #texts > 0 then kept[key] = table.concat(texts, ', ') end
  end
  if meta.lang and stringify(meta.lang):find('^%a[%w-]*$') then kept.lang = stringify(meta.lang) end
  if target == 'docx' and preserve then
    -- This writer prints the title and the author that it stores, so they are not added again.
    meta.title, meta.author = nil, nil
    kept.keywords = kept.keywords and pandoc.MetaList { kept.keywords }
  end
  if source == 'docx' or source == 'md' then document.blocks = title_page(meta) .. document.blocks end
  if target ~= 'docx' then
    -- A page or a book must have a title, and would get the name of the worker's file.
    kept.title = kept.title or meta.title and stringify(meta.title) or first_heading(document.blocks) or 'Untitled'
    kept.lang = kept.lang or target == 'epub' and 'und' or nil
  end
  return pandoc.Pandoc(document.blocks, kept)
end
