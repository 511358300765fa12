/** Remold's own programs: the API, the controller and the pod runner. */
import { delimiter, join } from 'node:path';
import { ApiSettings, ControllerSettings, readSettings, StartupError, variableOf } from '../../../core/settings.ts';
import { NAMESPACE, sourceOf, type Stack, StackError } from '../home.ts';
import { enginePath } from '../packages.ts';
import { NODE_NAME } from '../pods/scheduling.ts';
import { LOOPBACK, urlOf } from '../ports.ts';
import { type Program, run, type Server } from '../programs.ts';
import { kubeconfigOf, serves } from './control-plane.ts';
import { mongodbUrl } from './mongod.ts';
import { answers } from './probes.ts';
import { s3Credentials } from './s3.ts';
import { redisUrl } from './valkey.ts';

export type Settings = Partial<Record<keyof ApiSettings | keyof ControllerSettings, string | number | boolean>>;
export type Service = 'api' | 'controller';

const SCHEMAS = { api: ApiSettings, controller: ControllerSettings };

export const api: Server = { name: 'api', isReady: ({ ports }) => answers(ports.api, '/readyz') };
export const controller: Server = { name: 'controller', isReady: ({ ports }) => answers(ports.metrics, '/readyz') };
export const podRunner: Server = {
  name: 'pod-runner',
  isReady: (stack) => serves(stack, `/api/v1/nodes/${NODE_NAME}`),
};

/** The settings that tie the services to their stack. */
const WIRING: Partial<Record<keyof Settings, (stack: Stack) => string | number | boolean>> = {
  host: () => LOOPBACK,
  namespace: () => NAMESPACE,
  mongodbUrl,
  s3Endpoint: ({ ports }) => urlOf(ports.s3),
  s3CreateBucket: () => true,
  sealingKeys: ({ secrets }) => `local:${Buffer.from(secrets.sealingKey, 'hex').toString('base64')}`,
  port: ({ ports }) => ports.api,
  adminPort: ({ ports }) => ports.admin,
  adminToken: ({ secrets }) => secrets.adminToken,
  adminReadToken: ({ secrets }) => secrets.adminReadToken,
  redisUrl,
  clamdHost: () => LOOPBACK,
  clamdPort: ({ ports }) => ports.clamd,
  gatewayPort: ({ ports }) => ports.gateway,
  gatewayUrl: ({ ports }) => urlOf(ports.gateway),
  metricsPort: ({ ports }) => ports.metrics,
  workerServiceAccount: () => 'remold-worker',
};

/** Webhooks, imports and exports may reach the user's own servers on this machine. */
const DEFAULTS: Settings = { outboundAllow: `${LOOPBACK}/32` };

export function isWired(setting: string): boolean {
  return setting in WIRING;
}

/** The service settings among these variables. */
export function settingsIn(env: NodeJS.ProcessEnv): Settings {
  const names = Object.keys({ ...ApiSettings.shape, ...ControllerSettings.shape });
  return Object.fromEntries(names.map((name) => [name, env[variableOf(name)]]).filter(([, value]) => value));
}

/** A service's whole environment. It throws if the service would refuse these settings. */
export function serviceEnv(stack: Stack, service: Service, settings: Settings): Record<string, string> {
  const wired = Object.fromEntries(Object.entries(WIRING).map(([name, valueFor]) => [name, valueFor(stack)]));
  const all: Record<string, Settings[keyof Settings]> = { ...DEFAULTS, ...wired, ...settings };
  const given = Object.keys(SCHEMAS[service].shape).filter((name) => all[name] !== undefined);
  const env = Object.fromEntries(given.map((name) => [variableOf(name), String(all[name])]));
  try {
    readSettings(SCHEMAS[service], env);
  } catch (error) {
    throw error instanceof StartupError ? new StackError(error.message) : error;
  }
  const { accessKeyId, secretAccessKey } = s3Credentials(stack);
  return {
    ...env,
    KUBECONFIG: kubeconfigOf(stack.home, service),
    AWS_ACCESS_KEY_ID: accessKeyId,
    AWS_SECRET_ACCESS_KEY: secretAccessKey,
    NODE_ENV: 'production',
    // As in the Dockerfile, which says why.
    NODE_OPTIONS: '--max-semi-space-size=4',
    MALLOC_ARENA_MAX: '2',
    MALLOC_MMAP_THRESHOLD_: '131072',
    NODE_COMPILE_CACHE: compileCacheOf(stack.home),
  };
}

export function compileCacheOf(home: string): string {
  return join(home, 'cache/node');
}

export function serviceProgram(stack: Stack, service: Service, settings: Settings): Program {
  return { command: process.execPath, args: [sourceOf(`${service}/main`)], env: serviceEnv(stack, service, settings) };
}

/** `engines` is the folder of the engines from conda-forge, which come before the system's. */
export function startPodRunner(stack: Stack, engines: string): Promise<void> {
  const env = { PATH: [join(stack.home, 'bin'), engines, ...enginePath()].join(delimiter) };
  return run(stack, podRunner, { command: process.execPath, args: [sourceOf('cli/stack/pods/main'), stack.home], env });
}
