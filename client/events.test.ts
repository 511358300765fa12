import { randomBytes } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import t from 'tap';
import { verifyEvent } from './index.ts';

const newSecret = () => `whsec_${randomBytes(32).toString('base64')}`;
const secret = newSecret();
const event = { type: 'conversion.completed', data: { reference: 'заказ 17 📎' } };
const body = JSON.stringify(event, undefined, 1);

function signed(secrets = [secret], at = new Date()) {
  return {
    'webhook-id': 'msg_1',
    'webhook-timestamp': `${Math.floor(at.getTime() / 1000)}`,
    'webhook-signature': secrets.map((one) => new Webhook(one).sign('msg_1', at, body)).join(' '),
  };
}

t.test("what the specification's library signs verifies, however a server hands it over", async (t) => {
  const capitals = Object.fromEntries(Object.entries(signed()).map(([name, value]) => [name.toUpperCase(), [value]]));
  for (const headers of [signed(), new Headers(signed()), capitals, signed([newSecret(), secret])]) {
    for (const given of [body, new TextEncoder().encode(body)]) t.same(verifyEvent(secret, given, headers), event);
  }
});

t.test('what that library refuses is refused', async (t) => {
  const minutesFromNow = (minutes) => new Date(Date.now() + minutes * 60_000);
  const cases = {
    'another secret': [body, signed([newSecret()])],
    'another body': [`${body} `, signed()],
    'another id': [body, { ...signed(), 'webhook-id': 'msg_2' }],
    'a new time on an old signature': [
      body,
      { ...signed([secret], minutesFromNow(-60)), 'webhook-timestamp': signed()['webhook-timestamp'] },
    ],
    'an old event': [body, signed([secret], minutesFromNow(-6))],
    'one from the future': [body, signed([secret], minutesFromNow(6))],
    'a short signature': [body, { ...signed(), 'webhook-signature': 'v1,' }],
    'no headers': [body, {}],
  };
  for (const [name, [text, headers]] of Object.entries(cases)) {
    t.throws(() => new Webhook(secret).verify(text, headers), name);
    t.throws(() => verifyEvent(secret, text, headers), { code: 'invalid_signature' }, name);
  }
});

t.test('a missing secret and a parsed body are named as such', async (t) => {
  for (const missing of [undefined, '', 'whsec_']) {
    t.throws(() => verifyEvent(missing, body, signed()), { code: 'not_configured' });
  }
  t.throws(() => verifyEvent(secret, event, signed()), /not parsed JSON/);
});
