/** `fetch_links`, from the request through a worker and the gateway to the test's own server. */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { convertOnce, newV2Client } from '../../support/client.ts';
import { insidesOf, picturesIn, textOf, tool } from '../../support/document-judges.ts';
import { scratch } from '../../support/engine.ts';
import { picture } from '../../support/linked-files.ts';
import { serve } from '../../support/source.ts';
import { openStored } from '../../support/stored.ts';

/** Chromium draws an icon for a missing picture. The test's own are 20 pixels high. */
function ownPicturesIn(path) {
  return path.endsWith('.pdf')
    ? tool('pdfimages', '-list', path).split(/ image +\d+ +20 /).length - 1
    : picturesIn(path);
}

export async function links(t, stack) {
  const asked = [];
  const send = (content, type) => async (response, request) => {
    asked.push(request.url);
    response.writeHead(200, type && { 'content-type': type }).end(await content());
  };
  const moved = (location) => (response) => response.writeHead(302, { location }).end();
  const page = () => `<!DOCTYPE html><link rel=stylesheet href="${site}/latest.css"><p>Text<p class=draft>Draft</p>
<img src="a.png"><img src="../b.png"><img src="/c.png"><img src="gone.png"><img src="inward.png"><a href="next">Next</a>`;
  const site = await serve(t, {
    '/start': moved('/shared/hush/page?key=hush'),
    '/shared/hush/page': send(page, 'text/html'),
    '/shared/hush/a.png': send(() => picture(21)),
    '/shared/b.png': send(() => picture(22)),
    '/c.png': send(() => picture(23)),
    '/shared/hush/gone.png': (response) => response.writeHead(404).end(),
    '/shared/hush/inward.png': moved('http://127.0.0.2/a.png'),
    '/latest.css': moved('/v2/site.css'),
    '/v2/site.css': send(() => '@import "hide.css";', 'text/css'),
    '/v2/hide.css': send(() => '.draft { display: none }', 'text/css'),
  });
  const client = await newV2Client(stack);
  const directory = await scratch(t);
  const { db } = openStored(t, stack);
  async function convert(file, target, options) {
    const id = await client.convert(file, { target_format: target, preset: { id: 'standard' }, options });
    const path = join(directory, `${id}.${target}`);
    await writeFile(path, await client.download(id));
    return { id, path, ...(await client.snapshot(id)) };
  }
  const { body: imported } = await client.send('POST', '/files/import', { url: `${site}/start` });

  await t.test('nothing is fetched without the option', async (t) => {
    const { path } = await convert(imported, 'pdf', {});
    t.same([ownPicturesIn(path), asked], [0, ['/shared/hush/page?key=hush']]);
  });

  await t.test("an imported page's links are relative to its address, which stays secret", async (t) => {
    for (const target of ['pdf', 'docx']) {
      const { id, path, warnings } = await convert(imported, target, { fetch_links: true });
      t.same([ownPicturesIn(path), textOf(path)], [3, 'Text Next'], target);
      t.match(warnings.map(({ message }) => message).sort(), [/: gone.png. .* 404/, /: inward.png. .* not public/]);
      const stored = [
        await db.collection('conversions').findOne({ _id: id }),
        await db.collection('files').find().toArray(),
      ];
      t.notMatch(insidesOf(path) + JSON.stringify(stored), 'hush');
    }
  });

  await t.test('an uploaded page has no address for its relative links', async (t) => {
    const file = new File([`![](${site}/c.png) ![](c.png)`], 'page.md');
    const { headers } = await convertOnce(client, { file, to: 'epub', fetch_links: 'true' });
    const { warnings } = await client.snapshot(headers.get('remold-conversion-id'));
    t.match(warnings, [{ message: /missing: c.png. Send them as assets/ }]);
  });
}
