import { newClient, request } from '../../support/client.ts';
import { pdfOf } from '../../support/document-files.ts';
import { limitOf } from './rates.ts';

const entriesOf = ({ body }) => Object.values(body.formats).flatMap(Object.values);

export async function freeTier(t, stack) {
  await t.rejects(newClient(stack, { tier: 'FREE' }), 'a free account gets no key by default');
  await stack.restart('api', { allowFreeTier: true });
  const free = await newClient(stack, { tier: 'FREE' });
  const file = await free.upload();
  const codeOf = async (path, body) => (await free.send('POST', path, body)).code;

  await t.test('under allowFreeTier a free key sees only its part of the matrix', async (t) => {
    const [own, whole] = [await free.send('GET', '/formats'), await (await newClient(stack)).send('GET', '/formats')];
    const hasProOption = (entry) => entry.options.some((option) => option.proOnly);
    t.same(Object.keys(own.body.formats['image/png']).sort(), ['jpg', 'pdf', 'png', 'webp']);
    t.equal(entriesOf(own).length, entriesOf(whole).filter((entry) => entry.freeAllowed).length);
    t.same([entriesOf(own).some(hasProOption), entriesOf(whole).some(hasProOption)], [false, true]);
  });

  await t.test('it is refused what is above its tier', async (t) => {
    const pdf = await free.upload(pdfOf(1), 'application/pdf', 'a.pdf');
    const locked = { target_format: 'pdf', preset: { id: 'standard' }, options: { password: 'secret' } };
    t.equal(await codeOf('/conversions', request(pdf, locked)), 'pro_option');
    t.equal(await codeOf('/conversions', request(file, { target_format: 'avif' })), 'forbidden');
    t.equal(await codeOf('/conversions', request(file, { preserve_metadata: true })), 'forbidden');
    t.equal(await codeOf('/conversions/bulk', { items: [request(file)] }), 'forbidden');
    t.equal(
      await codeOf('/files/presign-upload', { filename: 'a.png', size: 10e6 + 1, mime: 'image/png' }),
      'file_too_large',
    );
  });

  await t.test('its account gets five conversions a day, over all its keys', async (t) => {
    const today = new Date().getUTCDate();
    const sibling = await newClient(stack, { accountId: free.accountId });
    for (const client of [free, free, free, sibling, sibling]) await client.convert(file);
    const sixth = await free.send('POST', '/conversions', request(file));
    const skip = new Date().getUTCDate() !== today && 'a new day began';
    t.same(limitOf(sixth), [429, 'daily_limit_reached', '5', '0'], { skip });
  });
}
