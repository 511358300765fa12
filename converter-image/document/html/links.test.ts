import * as fc from 'fast-check';
import t from 'tap';
import { ADDRESS, linkTo } from './links.ts';

t.test("a link leads from a page's own address to where it would have led in a browser", async (t) => {
  const names = fc.array(fc.constantFrom('a', 'b c', '..', '.', 'c:d', 'é.png?v=1'), { minLength: 1, maxLength: 6 });
  const property = fc.property(fc.constantFrom('./', '/', '../'), names, (start, parts) => {
    const [link, page] = [start + parts.join('/'), 'https://example.com/x/y/z/page.html?key=1'];
    const asked = linkTo(new URL(link, ADDRESS).href);
    return new URL(asked, page).href === new URL(link, page).href;
  });
  await t.resolves(async () => fc.assert(property, { seed: 1, numRuns: 500 }));
});
