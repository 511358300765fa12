export { embedLinked } from './embed.ts';
export { pageForBrowser } from './for-browser.ts';
export { isolatePage, withoutHidden } from './isolate.ts';
export { Links } from './links.ts';
export { recodePage } from './parse.ts';
export { declaredEncoding, readPage } from './read.ts';
export { embedPictures } from './sheet-pictures.ts';
