/** The example of the manual: run.sh has built its image on converter-base. */
import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import t from 'tap';
import { parse } from 'yaml';
import { newClient } from './client.ts';
import { eventually, kubectl, PATIENCE, shellIn, standbyPod } from './installation.ts';

t.setTimeout(PATIENCE.timeout);
const { REGISTRY, TAG } = process.env;
const example = parse(readFileSync(new URL('../../examples/graphviz/class.yaml', import.meta.url), 'utf8'));
const mime = 'text/vnd.graphviz';
const client = await newClient();
const upload = (text) => client.upload({ bytes: Buffer.from(text), mime });
let drawn;

t.test('one apply makes Graphviz a converter, as confined as any other', PATIENCE, async (t) => {
  const spec = { ...example.spec, image: `${REGISTRY}/graphviz-converter:${TAG}` };
  await kubectl('apply', '--filename=-', { ...example, spec });
  const targets = await eventually(async () => (await client.formats())[mime]);
  t.same(Object.keys(targets), ['svg', 'png']);
  const standby = await standbyPod('graphviz');
  t.equal(await shellIn(standby, 'id -u; cat /proc/1/comm'), '1000\ntini');
  await t.rejects(shellIn(standby, 'touch /var/tmp/file'), /Read-only file system/);

  const graph = await upload('digraph { upload -> convert -> download }');
  drawn = await client.create(graph, 'svg', { layout: 'neato' });
  t.match(String(await client.download(drawn)), /<svg.*>upload<.*>convert<.*>download</s);
  const heightAt = async (dpi) => {
    const input = await client.download(await client.create(graph, 'png', { dpi }));
    const args = ['-v', 'error', '-f', 'png_pipe', '-show_entries', 'stream=height', '-of', 'csv=p=0', '-'];
    return Number((await execa('ffprobe', args, { input })).stdout);
  };
  t.equal(Math.round((await heightAt(288)) / (await heightAt(96))), 3, 'its option reaches the program');
  const broken = await client.create(await upload('digraph { a -> '), 'svg');
  t.has(await client.finished(broken), { status: 'failed', error_code: 'invalid_input', worker_type: 'graphviz' });
});

t.test('deleting the class takes its pairs away, and leaves its outputs', PATIENCE, async (t) => {
  await kubectl('delete', 'converterclass', 'graphviz');
  t.ok(await eventually(async () => !(await client.formats())[mime]));
  t.match(String(await client.download(drawn)), '<svg');
});
