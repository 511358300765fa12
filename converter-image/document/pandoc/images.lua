-- Keeps the images that are inside the input, and lets no writer fetch any other.

local target = os.getenv('TARGET_FORMAT')
local writer_fetches = target == 'docx' or target == 'epub'

function Image(image)
  if target == 'txt' then return image.caption end
  if image.src:find('^data:') then return image end
  local mime, bytes = pandoc.mediabag.lookup(image.src)
  if bytes then
    image.src = 'data:' .. mime .. ';base64,' .. pandoc.pipe('base64', { '--wrap=0' }, bytes)
    return image
  end
  if not writer_fetches then return image end
  local description = #image.caption > 0 and image.caption or pandoc.Inlines(image.src)
  return image.src:find('^https?://') and pandoc.Link(description, image.src) or description
end
