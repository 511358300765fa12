/** A stack of real servers in a temporary home. It never reads the caller's REMOLD_* or KUBECONFIG. */
import { execFile, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { savedApiKey } from '../../cli/stack/api-key.ts';
import { down } from '../../cli/stack/down.ts';
import { canonical, NAMESPACE, readIfPresent, readJson, readStack, sourceOf } from '../../cli/stack/home.ts';
import { launch, SERVERS } from '../../cli/stack/launch.ts';
import { logOf } from '../../cli/stack/logs.ts';
import { urlOf } from '../../cli/stack/ports.ts';
import { MARK } from '../../cli/stack/processes.ts';
import { halt, markOf, pidOf, programFileOf, run } from '../../cli/stack/programs.ts';
import { kubeconfigOf } from '../../cli/stack/servers/control-plane.ts';
import { mongodbUrl } from '../../cli/stack/servers/mongod.ts';
import { s3Credentials } from '../../cli/stack/servers/s3.ts';
import { serviceEnv, serviceProgram } from '../../cli/stack/servers/services.ts';
import { redisUrl } from '../../cli/stack/servers/valkey.ts';
import { addressesOf } from '../../cli/stack/shell.ts';

const homes = new Set();

// The handler does not yield, so the caller cannot run on against a stack that is half gone.
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => {
    for (const home of homes) {
      spawnSync(process.execPath, [sourceOf('cli/main'), 'down'], { env: { REMOLD_HOME: home } });
      rmSync(home, { recursive: true, force: true });
    }
    process.exit(signal === 'SIGINT' ? 130 : 143);
  });
}

/**
 * `t` may be undefined; call `remove()` then.
 * - `settings`: as named in core/settings.ts. They may also replace the stack's own, such as `s3Endpoint`.
 * - `classes`: spec overrides by name, or under `all`. `standby` is 0 unless given. `browser` and `ocr` are there
 *   only if they are named, as in `{ browser: {} }`.
 * - `serversOnly`: no API, no controller, and so no key and no bucket.
 */
export async function startStack(t, { settings = {}, classes = {}, serversOnly = false } = {}) {
  const home = canonical(mkdtempSync(join(tmpdir(), 'remold-')));
  const options = {
    settings,
    classes: { browser: false, ocr: false, ...classes, all: { standby: 0, ...classes.all } },
    serversOnly,
    owner: process.pid,
  };
  const remove = async () => {
    await down(home);
    rmSync(home, { recursive: true, force: true });
    homes.delete(home);
  };
  homes.add(home);
  t?.teardown(remove);
  // A test file that is run by itself gets 30 s from tap, not the time of .taprc.
  if (!process.env.TAP_CHILD_ID) for (let test = t; test; test = test.parent) test.setTimeout(900_000);
  try {
    await launch(home, options);
  } catch (error) {
    await remove();
    throw error;
  }
  const stack = readStack(home);
  return {
    ...describe(stack, settings),
    ...controls(stack, settings),
    /** Ends every process and keeps the data. */
    down: () => down(home),
    /** Starts whatever is not running, with the first settings. */
    up: () => launch(home, options),
    remove,
  };
}

function describe(stack, settings) {
  const { home, ports, secrets } = stack;
  // With this mark, a replica ends with the stack.
  const envOf = (service) => ({ ...serviceEnv(stack, service, settings), [MARK]: markOf(home, 'replica') });
  return {
    home,
    ports,
    namespace: NAMESPACE,
    kubeconfig: kubeconfigOf(home, 'admin'),
    ...addressesOf(stack),
    apiKey: savedApiKey(home),
    adminReadToken: secrets.adminReadToken,
    gatewayUrl: urlOf(ports.gateway),
    /** The controller's. */
    metricsUrl: `${urlOf(ports.metrics)}/metrics`,
    mongodbUrl: mongodbUrl(stack),
    redisUrl: redisUrl(stack),
    /** Fits `new S3Client(...)`. */
    s3: {
      endpoint: urlOf(ports.s3),
      region: 'us-east-1',
      forcePathStyle: true,
      credentials: s3Credentials(stack),
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
      bucket: settings.s3Bucket ?? 'remold',
    },
    apiEnv: envOf('api'),
    controllerEnv: envOf('controller'),
  };
}

function controls(stack, firstSettings) {
  const { home, tools } = stack;
  const stopped = new Map();
  const stop = async (name) => {
    stopped.set(name, readJson(programFileOf(home, name)) ?? stopped.get(name));
    await halt(home, name, ['api', 'controller'].includes(name) ? 30_000 : 0);
  };
  const start = async (name, settings) => {
    const server = SERVERS.find((candidate) => candidate.name === name);
    if (!server) throw new Error(`${name} is none of ${SERVERS.map((known) => known.name).join(', ')}`);
    const former = settings ? undefined : (readJson(programFileOf(home, name)) ?? stopped.get(name));
    await run(stack, server, former ?? serviceProgram(stack, name, { ...firstSettings, ...settings }));
  };
  return {
    /** Gives standard output. An object among the arguments goes to standard input, as for `apply -f -`. */
    async kubectl(...args) {
      const env = { KUBECONFIG: kubeconfigOf(home, 'admin'), HOME: join(home, 'cache') };
      const input = args.find((arg) => typeof arg === 'object');
      const words = args.filter((arg) => arg !== input);
      const call = promisify(execFile)(join(tools, 'kubectl'), words, { env, maxBuffer: 256e6 });
      call.child.stdin.on('error', () => {}).end(JSON.stringify(input));
      return (await call).stdout;
    },
    /** Of a server, or of a pod's worker as `pods/POD`. Undefined while it does not run. */
    pid: (name) =>
      name.startsWith('pods/')
        ? Number(readIfPresent(join(home, 'run', `${name}.pid`))) || undefined
        : pidOf(home, name),
    /** Of a server, or of `pods/POD`. */
    log: (name) => readIfPresent(logOf(home, name)) ?? '',
    /** Keeps a program down until `start`. The API and the controller get SIGTERM, the others SIGKILL. */
    stop,
    /** Waits until it is ready. For `api` and `controller`, `settings` go on top of the stack's first ones. */
    start,
    async restart(name, settings) {
      await stop(name);
      await start(name, settings);
    },
  };
}
