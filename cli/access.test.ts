import t from 'tap';
import { API, findAccess } from './access.ts';

t.test("the environment comes first, and the stack's key goes only to the stack", (t) => {
  const REMOLD_HOME = t.testdir({ env: `export REMOLD_URL=http://stack/v1\nexport REMOLD_API_KEY='rm_own'\n` });
  const find = (env) => findAccess(API, { REMOLD_HOME, ...env });
  t.same(find({}), { url: 'http://stack/v1', secret: 'rm_own' });
  t.same(find({ REMOLD_API_KEY: 'rm_other' }), { url: 'http://stack/v1', secret: 'rm_other' });
  t.same(find({ REMOLD_URL: 'http://far', REMOLD_API_KEY: 'rm_far' }), { url: 'http://far', secret: 'rm_far' });
  t.throws(() => find({ REMOLD_URL: 'http://far' }), /Set REMOLD_API_KEY/);
  t.throws(() => find({ REMOLD_HOME: `${REMOLD_HOME}/absent` }), /Run `remold up`/);
  t.end();
});
