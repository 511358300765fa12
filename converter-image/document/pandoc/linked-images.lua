-- Lets no writer fetch an image. The address of each one that the output lacks goes into the file MISSING_IMAGES.

local source = os.getenv('SOURCE_FORMAT')
local target = os.getenv('TARGET_FORMAT')
local keeps_links = target == 'md' or target == 'html'

function Image(image)
  if target == 'txt' then return image.caption end
  if image.src:find('^data:') then return nil end
  if image.src == '' then return image.caption end
  local is_on_the_web = image.src:find('^https?://')
  -- A path inside a book leads nowhere once the book is gone.
  if keeps_links and (is_on_the_web or source ~= 'epub') then return nil end
  assert(io.open(os.getenv('MISSING_IMAGES'), 'a')):write(image.src, '\n'):close()
  local description = (#image.caption > 0 or source == 'html') and image.caption or pandoc.Inlines(image.src)
  return is_on_the_web and #description > 0 and pandoc.Link(description, image.src) or description
end
