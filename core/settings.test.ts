import t from 'tap';
import { ControllerSettings, readSettings } from './settings.ts';

const required = {
  REMOLD_MONGODB_URL: 'mongodb://db/remold',
  REMOLD_GATEWAY_URL: 'http://gateway:8082',
  REMOLD_SEALING_KEYS: `k1:${'A'.repeat(43)}=`,
};

t.test('variables are parsed, and an empty one is unset', async (t) => {
  const env = { ...required, REMOLD_ALLOW_FREE_TIER: 'true', REMOLD_MAX_OUTPUT_BYTES: '1e+10', REMOLD_S3_BUCKET: '' };
  t.hasStrict(readSettings(ControllerSettings, env), { allowFreeTier: true, maxOutputBytes: 1e10, s3Bucket: 'remold' });
});

t.test('every fault is named by its variable, and no value is shown', async (t) => {
  const env = {
    REMOLD_SEALING_KEYS: 'hunter2',
    REMOLD_GATEWAY_URL: required.REMOLD_GATEWAY_URL,
    REMOLD_LEASE_SECONDS: 'soon',
  };
  const { message } = t.throws(() => readSettings(ControllerSettings, env));
  t.match(message, /REMOLD_MONGODB_URL: it must be set.*REMOLD_SEALING_KEYS: expected ID:KEY.*REMOLD_LEASE_SECONDS/);
  t.notMatch(message, 'hunter2');
});
