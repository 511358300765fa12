import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { ApiSettings, ControllerSettings, readSettings, variableOf } from '../../core/settings.ts';
import { WORKER_LABELS } from '../../controller/job-template.ts';
import { settingSchemas } from '../../scripts/chart/settings.ts';
import { scratch } from '../support/engine.ts';
import { readDump } from '../upgrade/dump.ts';
import { CHART, EXTERNAL, GRAPHVIZ, INGRESS, render, renderText } from './render.ts';

t.setTimeout(900_000);
const PROGRAMS = { api: ApiSettings, controller: ControllerSettings };
const SEALING_KEY = { REMOLD_SEALING_KEYS: `1:${'A'.repeat(43)}=` };
const defaults = await render();

t.test('the chart passes helm lint --strict', async (t) => {
  t.match((await execa('helm', ['lint', '--strict', CHART])).stdout, '0 chart(s) failed');
});

t.test('two renders are identical, and hold no Secret', async (t) => {
  t.equal(await renderText(), await renderText());
  t.same(defaults.all('Secret'), []);
});

t.test('every key that a pod reads from the generated Secret is made', async (t) => {
  const keys = new Set(JSON.stringify(defaults.objects).match(/(?<="remold-generated","key":")[^"]+/g));
  const made = (await readFile(join(CHART, 'files/make-secrets.ts'), 'utf8')).match(/(?<=^ {2}')[\w-]+(?=':)/gm);
  t.same(keys, new Set(made));
});

t.test('both programs accept the default environment', async (t) => {
  for (const [name, schema] of Object.entries(PROGRAMS)) {
    t.has(readSettings(schema, { ...defaults.environment(name), ...SEALING_KEY }), {
      host: '0.0.0.0',
      s3Endpoint: 'http://remold-seaweedfs:8333',
      s3PublicEndpoint: 'http://localhost:8333',
      s3CreateBucket: true,
    });
  }
});

t.test('every setting can be changed by a value, and arrives as it was given', async (t) => {
  const other = ({ type, pattern, enum: choices, default: initial }) => {
    if (type === 'boolean') return !initial;
    if (type !== 'string') return initial + 1;
    return choices?.find((choice) => choice !== initial) ?? (pattern ? 'https://example.com/a' : 'other');
  };
  const settings = Object.fromEntries(Object.entries(settingSchemas()).map(([name, schema]) => [name, other(schema)]));
  settings.outboundAllow = '10.0.0.0/8,fd00::/8';
  const { environment } = await render({ ...EXTERNAL, settings });
  const urls = { REMOLD_MONGODB_URL: 'mongodb://database', REMOLD_REDIS_URL: 'redis://cache' };
  const read = {};
  for (const [name, schema] of Object.entries(PROGRAMS)) {
    const unset = Object.keys(schema.shape).filter((setting) => !(variableOf(setting) in environment(name)));
    t.same(unset, [], `the ${name} gets all its settings`);
    Object.assign(read, readSettings(schema, { ...environment(name), ...SEALING_KEY, ...urls }));
  }
  t.hasStrict(read, settings);
});

t.test('external servers take the place of the bundled ones', async (t) => {
  const { all, one, environment } = await render(EXTERNAL);
  t.same(all('StatefulSet'), []);
  t.has(environment('api'), {
    REMOLD_MONGODB_URL: 'database/mongodb-url',
    REMOLD_REDIS_URL: 'cache/url',
    REMOLD_CLAMD_HOST: 'clamd.security',
    REMOLD_S3_CREATE_BUCKET: 'false',
  });
  t.notMatch(Object.keys(environment('api')).join(), /AWS_|S3_\w*ENDPOINT/, "the SDK's own defaults apply");
  t.has(one('NetworkPolicy', 'remold-worker').spec.egress.at(-1), EXTERNAL.networkPolicy.storeEgress[0]);
});

t.test('the Ingress leads to the API and the store alone, and addresses name its host', async (t) => {
  const { one, environment } = await render({ ingress: INGRESS });
  const paths = one('Ingress', 'remold-api').spec.rules.flatMap(({ http }) => http.paths);
  t.same(
    paths.map(({ backend }) => one('Service', backend.service.name).spec.ports.map(({ port }) => port)),
    [[8080], [8333]],
  );
  t.has(environment('api'), {
    REMOLD_S3_PUBLIC_ENDPOINT: 'https://files.example.com',
    REMOLD_S3_WORKER_ENDPOINT: 'http://remold-seaweedfs:8333',
  });
});

t.test('workers may reach only the gateway, the store and DNS', async (t) => {
  const { podSelector, policyTypes, ingress, egress } = defaults.one('NetworkPolicy', 'remold-worker').spec;
  t.same([podSelector.matchLabels, policyTypes, ingress], [WORKER_LABELS, ['Ingress', 'Egress'], undefined]);
  t.same(
    egress.map(({ to, ports }) => [to.length, ...ports.map(({ port }) => port)]),
    [
      [1, 8082],
      [1, 8333],
      [1, 53, 53],
    ],
  );
});

t.test("only workers may reach the gateway, and anyone the controller's metrics", async (t) => {
  const { one } = await render({ settings: { gatewayPort: 9002, metricsPort: 9003 } });
  t.strictSame(one('NetworkPolicy', 'remold-gateway').spec, {
    podSelector: { matchLabels: one('Service', 'remold-gateway').spec.selector },
    policyTypes: ['Ingress'],
    ingress: [
      { from: [{ podSelector: { matchLabels: WORKER_LABELS } }], ports: [{ port: 9002, protocol: 'TCP' }] },
      { ports: [{ port: 9003, protocol: 'TCP' }] },
    ],
  });
  t.same((await render({ networkPolicy: { enabled: false } })).all('NetworkPolicy'), []);
});

t.test('with rules of their own, the services still reach where calls may go out to', async (t) => {
  const networkPolicy = { serviceEgress: [{ to: [{ ipBlock: { cidr: '10.0.0.1/32' } }] }] };
  async function rangesWith(settings) {
    const { egress } = (await render({ networkPolicy, settings })).one('NetworkPolicy', 'remold-egress').spec;
    return egress.flatMap(({ to }) => to.flatMap(({ ipBlock }) => ipBlock?.cidr ?? []));
  }
  const off = { allowImports: false, allowExports: false, allowFetchLinks: false };
  t.same(await rangesWith({ ...off, outboundAllow: '10.2.0.0/16, fd00::/8' }), [
    '10.0.0.1/32',
    '0.0.0.0/0',
    '2000::/3',
    '64:ff9b::/96',
    '10.2.0.0/16',
    'fd00::/8',
  ]);
  t.same(await rangesWith({ ...off, allowWebhooks: false }), ['10.0.0.1/32']);
});

t.test('one account gets all slots of video but one, unless the values say otherwise', async (t) => {
  const shareOf = ({ one }, type = 'video') => one('ConverterClass', type).spec.maxConcurrentPerAccount;
  t.strictSame([shareOf(defaults), shareOf(defaults, 'image')], [1, undefined]);
  for (const [video, converterDefaults, share] of [
    [{ maxConcurrent: 6 }, {}, 5],
    [{ maxConcurrent: 1 }, {}, 1],
    [{ maxConcurrent: null }, {}, 3],
    [{ maxConcurrent: 6, maxConcurrentPerAccount: 6 }, {}, 6],
    [{ maxConcurrent: 6 }, { maxConcurrentPerAccount: 2 }, 2],
  ]) {
    t.equal(shareOf(await render({ converters: { video }, converterDefaults })), share, JSON.stringify(video));
  }
});

t.test("a class's own field wins over converterDefaults, and paused is never rendered", async (t) => {
  const converters = { video: { runtimeClassName: 'kata', standby: 0 } };
  const { one, all } = await render({ converterDefaults: { runtimeClassName: 'gvisor' }, converters });
  t.hasStrict(one('ConverterClass', 'video').spec, converters.video);
  t.hasStrict(one('ConverterClass', 'audio').spec, { runtimeClassName: 'gvisor', standby: 1 });
  t.notOk(all('ConverterClass').some(({ spec }) => 'paused' in spec));
});

t.test(
  'browser and ocr are placed and isolated like document, field by field, unless they have their own',
  async (t) => {
    const document = {
      runtimeClassName: 'gvisor',
      nodeSelector: { pool: 'sandbox' },
      tolerations: [{ key: 'sandbox' }],
    };
    const converters = {
      document: { ...document, image: 'mine', maxConcurrent: 9 },
      browser: { enabled: true },
      ocr: { enabled: true, nodeSelector: { size: 'large' } },
    };
    const { one } = await render({ converters, converterDefaults: { runtimeClassName: 'runc' } });
    const [browser, ocr] = ['browser', 'ocr'].map((name) => one('ConverterClass', name).spec);
    t.match(browser, { ...document, image: /converter-browser:/, maxConcurrent: 4, enabled: undefined });
    t.strictSame([ocr.runtimeClassName, ocr.nodeSelector], ['gvisor', { size: 'large' }]);
  },
);

t.test('browser and ocr can be left out, and classes of your own added', async (t) => {
  const off = { enabled: false };
  const { all, one } = await render({
    converters: { browser: off, ocr: off },
    converterDefaults: { runtimeClassName: 'gvisor' },
    extraConverters: { graphviz: GRAPHVIZ.spec },
  });
  t.same(
    all('ConverterClass').map(({ metadata }) => metadata.name),
    ['archive', 'audio', 'document', 'graphviz', 'image', 'video'],
  );
  t.hasStrict(one('ConverterClass', 'graphviz').spec, { ...GRAPHVIZ.spec, runtimeClassName: 'gvisor' });
});

t.test('clamd hashes the look of pictures unless it is told not to', async (t) => {
  const configOf = ({ one }) => one('ConfigMap', 'remold-clamd').data['clamd.conf'];
  t.notMatch(configOf(defaults), /FuzzyHash/);
  t.match(configOf(await render({ clamd: { scanImageFuzzyHash: false } })), /^ScanImageFuzzyHash no$/m);
});

t.test("clamd's limits follow the archive limits, and a change restarts it", async (t) => {
  const changed = await render({ settings: { maxUnpackedBytes: 50e9, maxArchiveEntries: 3e6 } });
  const config = changed.one('ConfigMap', 'remold-clamd').data['clamd.conf'];
  t.ok(Number(/^MaxScanSize (\d+)M$/m.exec(config)[1]) * 2 ** 20 > 52e9);
  t.match(config, /^MaxFiles 6000000$/m);
  const annotations = ({ one }) => one('StatefulSet', 'remold-clamd').spec.template.metadata.annotations;
  t.notSame(annotations(changed), annotations(defaults));
});

t.test("the release's values still serve, given anew or kept by --reuse-values", async (t) => {
  const [released] = readDump().chartValues;
  // That flag puts the old chart's defaults in the place of the new one's.
  const reusing = await scratch(t);
  await cp(CHART, reusing, { recursive: true });
  await writeFile(join(reusing, 'values.yaml'), JSON.stringify(released));
  const namesOf = ({ objects }) => objects.map(({ kind, metadata }) => `${kind} ${metadata.name}`);
  const withoutOptional = await render({ converters: { browser: { enabled: false }, ocr: { enabled: false } } });
  for (const [chart, expected] of [
    [await render(released), defaults],
    [await render({}, reusing), withoutOptional],
  ]) {
    t.same(namesOf(chart), namesOf(expected));
    t.equal(chart.one('ConverterClass', 'video').spec.maxConcurrentPerAccount, 1);
    const [store] = chart.one('StatefulSet', 'remold-seaweedfs').spec.template.spec.containers;
    t.same([store.image, store.command.at(-1)], [released.seaweedfs.image, '-s3.port.iceberg=0']);
    t.notMatch(chart.one('ConfigMap', 'remold-clamd').data['clamd.conf'], /^\w+ *$|<no value>/m);
    for (const [name, schema] of Object.entries(PROGRAMS))
      t.has(readSettings(schema, { ...chart.environment(name), ...SEALING_KEY }), { host: '0.0.0.0' });
  }
});

const REFUSED = [
  [{ converter: {} }, /'converter' not allowed/],
  [{ converters: { pdf: {} } }, /converters.*'pdf' not allowed/],
  [{ converters: { image: { enabled: false } } }, /converters\/image.*'enabled' not allowed/s],
  [{ extraConverters: { graphviz: { image: 'mine' } } }, /extraConverters\/graphviz.*converts/s],
  [{ extraConverters: { image: GRAPHVIZ.spec } }, /invalid propertyName 'image'/],
  [{ converters: { image: { paused: true } } }, /converters\/image.*'paused' not allowed/s],
  [{ converters: { video: { standby: -1 } } }, /converters\/video\/standby/],
  [{ api: { resources: { limits: { memory: '1 GB' } } } }, /api\/resources\/limits\/memory/],
  [{ settings: { logLevel: 'loud' } }, /settings\/logLevel/],
  [{ settings: { s3PublicEndpoint: 'files.example.com' } }, /settings\/s3PublicEndpoint/],
  [{ settings: { s3Endpoint: 'https://s3.example.com' } }, /settings\.s3Endpoint.*seaweedfs\.enabled/],
  [{ mongodb: { enabled: false } }, /secrets\.mongodbUrl\.name must be set/],
  [{ secrets: { redisUrl: { name: 'cache' } } }, /secrets\.redisUrl\.name.*valkey\.enabled/],
  [{ secrets: { s3AccessKeyId: { name: 'store' } } }, /secrets\.s3SecretAccessKey\.name/],
  [{ seaweedfs: { enabled: false } }, /networkPolicy\.storeEgress/],
  [{ ingress: { enabled: true, host: 'convert.example.com' } }, /ingress\.storeHost/],
];

t.test('a wrong value is refused by name', async (t) => {
  for (const [values, message] of REFUSED)
    await t.rejects(renderText(values), { stderr: message }, JSON.stringify(values));
});
