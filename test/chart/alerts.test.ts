import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { parse, stringify } from 'yaml';
import { findPromtool } from '../support/promtool.ts';

const ROOT = join(import.meta.dirname, '../..');
const RULES = join(ROOT, 'charts/remold/files/alerts.yaml');
const promtool = await findPromtool();

const LEADER = 'remold_controller_leader{namespace="a"}';
const AGE = 'remold_scanner_signature_age_seconds{namespace="a"}';
const OLDEST = 'remold_queue_oldest_age_seconds{namespace="a", worker_type="video"}';
const LOST = 'remold_attempts_lost_total{namespace="a", worker_type="video"}';
const BACKLOG = 'remold_follow_up_backlog{namespace="a", kind="delivery"}';
const calls = (status) => `remold_http_request_duration_seconds_count{namespace="a", status="${status}"}`;
const ended = (code) => `remold_conversions_finished_total{namespace="a", worker_type="video", error_code="${code}"}`;
const reconciles = (result) => `remold_reconcile_duration_seconds_count{namespace="a", queue="q", result="${result}"}`;
const steady = (value) => `${value}+0x90`;
const perMinute = (count) => `0+${count}x90`;

const HEALTHY = {
  [LEADER]: steady(1),
  [AGE]: steady(3600),
  [OLDEST]: steady(60),
  [calls(200)]: perMinute(100),
  [ended('none')]: perMinute(10),
  [reconciles('ok')]: perMinute(100),
};

/** What differs from a healthy installation, a sample a minute, and the one alert that fires after 90 minutes. */
const CASES: [situation: string, changes: object, alert?: string][] = [
  ['all is well', {}],
  ['nothing is scraped', { [LEADER]: '_', [AGE]: '_' }, 'RemoldDown'],
  ['the API is gone', { [AGE]: '_' }, 'RemoldApiDown'],
  ['no controller leads', { [LEADER]: steady(0) }, 'RemoldNoLeader'],
  [
    'only another installation has a controller',
    { [LEADER]: '_', [LEADER.replace('"a"', '"b"')]: steady(1), [AGE.replace('"a"', '"b"')]: steady(1) },
    'RemoldNoLeader',
  ],
  ['the lead is just changing hands', { [LEADER]: '1+0x88 0 0' }],
  ['a tenth of calls get 503', { [calls(503)]: perMinute(11) }, 'RemoldApiErrors'],
  ['many calls get 429, and a few 503', { [calls(429)]: perMinute(100), [calls(503)]: perMinute(2) }],
  ['clamd is silent', { [AGE]: steady(-1) }, 'RemoldScannerDown'],
  ['the signatures are four days old', { [AGE]: steady(4 * 86_400) }, 'RemoldSignaturesStale'],
  ['there are no signatures', { [AGE]: 'Inf '.repeat(91).trim() }, 'RemoldSignaturesStale'],
  ['the queue stands still', { [OLDEST]: perMinute(60) }, 'RemoldQueueSlow'],
  ['workers run out of memory', { [ended('out_of_memory')]: perMinute(1) }, 'RemoldConversionsFailing'],
  ["users' files are damaged", { [ended('invalid_input')]: perMinute(10) }],
  ['one conversion times out on a quiet day', { [ended('none')]: steady(0), [ended('timeout')]: '0+0x80 1+0x9' }],
  ['a worker is lost each minute', { [LOST]: perMinute(1) }, 'RemoldWorkersLost'],
  ['a node was drained once', { [LOST]: '0+0x80 8+0x9' }],
  ['reconciles fail', { [reconciles('error')]: perMinute(20) }, 'RemoldReconcileErrors'],
  ['deliveries pile up', { [BACKLOG]: perMinute(20) }, 'RemoldFollowUpsPilingUp'],
  ['a backlog of deliveries drains', { [BACKLOG]: '10000-50x90' }],
];

async function passes(t, command, content) {
  const file = join(t.testdir({ 'input.yaml': stringify(content) }), 'input.yaml');
  const { exitCode, all } = await execa(promtool, [command, 'rules', file], { all: true, reject: false });
  t.equal(exitCode, 0, `promtool ${command} rules`, { output: all });
}

for (const [situation, changes, alert] of CASES) {
  t.test(`${alert ?? 'nothing'} fires when ${situation}`, (t) => {
    const input_series = Object.entries({ ...HEALTHY, ...changes }).map(([series, values]) => ({ series, values }));
    const firing = {
      expr: 'count by (alertname) (ALERTS{alertstate="firing"})',
      eval_time: '90m',
      exp_samples: alert ? [{ labels: `{alertname="${alert}"}`, value: 1 }] : [],
    };
    return passes(t, 'test', {
      rule_files: [RULES],
      tests: [{ interval: '1m', input_series, promql_expr_test: [firing] }],
    });
  });
}

t.test('every alert has a case above, and advice in the docs', async (t) => {
  const docs = await readFile(join(ROOT, 'docs/operations.md'), 'utf8');
  const alerts = parse(await readFile(RULES, 'utf8')).groups.flatMap(({ rules }) => rules.map(({ alert }) => alert));
  t.same(new Set(CASES.flatMap(([, , alert]) => alert ?? [])), new Set(alerts));
  t.same(docs.match(/(?<=^### )Remold\w+$/gm), alerts);
});

t.test("the dashboard's queries are PromQL", async (t) => {
  const { panels } = JSON.parse(await readFile(join(ROOT, 'charts/remold/files/dashboard.json'), 'utf8'));
  const rules = panels
    .flatMap(({ targets }) => targets)
    .map(({ expr }, at) => ({ record: `query${at}`, expr: expr.replaceAll('$__rate_interval', '5m') }));
  await passes(t, 'check', { groups: [{ name: 'dashboard', rules }] });
});
