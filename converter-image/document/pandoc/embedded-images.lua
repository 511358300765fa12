-- Puts the pictures of a book or a Word file into the tree, which is all that reaches the writer.

function Image(image)
  if os.getenv('TARGET_FORMAT') == 'txt' or image.src:find('^data:') then return nil end
  local mime, bytes = pandoc.mediabag.lookup(image.src)
  if not bytes then return nil end
  image.src = 'data:' .. mime .. ';base64,' .. pandoc.pipe('base64', { '--wrap=0' }, bytes)
  return image
end
