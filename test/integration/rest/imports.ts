import { createHash } from 'node:crypto';
import sharp from 'sharp';
import { convertOnce, EICAR, newV2Client, png } from '../../support/client.ts';
import { serve } from '../../support/source.ts';
import { openStored } from '../../support/stored.ts';

export async function imports(t, stack) {
  const bytes = await png();
  let served = 0;
  const source = await serve(t, {
    '/my%20photo.png': (response) => response.writeHead(200, { 'content-type': 'text/html' }).end(bytes),
    '/moved': (response) => response.writeHead(302, { location: '/my%20photo.png?token=secret' }).end(),
    '/named': (response) =>
      response
        .writeHead(200, { 'content-disposition': "attachment; filename*=UTF-8''..%2F%E5%86%99%E7%9C%9F.png" })
        .end(bytes),
    '/': (response) => response.writeHead(200, { 'content-type': 'text/markdown; charset=utf-8' }).end('Words.\n'),
    '/private': (response, { headers }) =>
      headers['x-token'] === 'secret' && ++served ? response.end(bytes) : response.writeHead(403).end(),
    '/circle': (response) => response.writeHead(307, { location: '/circle' }).end(),
    '/inward': (response) => response.writeHead(302, { location: 'http://127.0.0.2/' }).end(),
    '/short': (response) => response.writeHead(200, { 'content-length': 1e6 }).write(bytes, () => response.destroy()),
    '/huge': (response) => response.writeHead(200, { 'content-length': 3e9 }).write(bytes),
    '/part': (response) => response.writeHead(206).end(bytes),
    '/empty': (response) => response.end(),
    '/eicar': (response) => response.end(EICAR),
  });
  const stored = openStored(t, stack);
  const importOf = (client, path, more) => client.send('POST', '/files/import', { url: source + path, ...more });

  await t.test('an import is a file like any other, named by the request, the server or the path', async (t) => {
    const client = await newV2Client(stack);
    const { status, body } = await importOf(client, '/moved');
    const sha256 = createHash('sha256').update(bytes).digest('hex');
    t.match({ status, ...body }, { status: 201, original_name: 'my photo.png', mime_type: 'image/png', sha256 });
    t.equal((await sharp(await client.download(await client.convert(body))).metadata()).format, 'webp');
    t.equal((await importOf(client, '/named')).body.original_name, '写真.png');
    t.equal((await importOf(client, '/named', { filename: 'own.png' })).body.original_name, 'own.png');
    t.match((await importOf(client, '/')).body, { original_name: 'file', mime_type: 'text/markdown' });
  });

  await t.test('a failure names its cause and no secret, and leaves no object', async (t) => {
    const client = await newV2Client(stack);
    for (const [path, code, cause] of [
      ['/private', 'import_failed', '403'],
      ['/circle', 'import_failed', 'redirected'],
      ['/short', 'import_failed', /announced|too early/],
      ['/part', 'import_failed', '206'],
      ['/empty', 'import_failed', 'empty'],
      ['/inward', 'address_refused', 'not public'],
      ['/huge', 'file_too_large', 'max tier'],
      ['/eicar', 'malware_detected', 'scanner'],
    ]) {
      const answer = await importOf(client, `${path}?token=secret`);
      t.match(answer.body.error, { code, message: cause }, path);
      t.notMatch(answer.text, 'secret');
    }
    t.same(
      (await stored.keys()).filter((key) => key.startsWith(client.accountId)),
      [],
    );
    t.notMatch(stack.log('api'), 'token=secret');
  });

  await t.test('one call takes an address, and its repeat does not fetch it again', async (t) => {
    const client = await newV2Client(stack);
    const fields = { url: `${source}/private`, url_headers: '{"X-Token": "secret"}', to: 'jpg' };
    const convert = () => convertOnce(client, fields, { headers: { 'idempotency-key': 'once' } });
    const [first, second] = [await convert(), await convert()];
    t.equal((await sharp(first.bytes).metadata()).format, 'jpeg');
    t.same([second.id, second.bytes, served], [first.id, first.bytes, 1]);
  });
}
