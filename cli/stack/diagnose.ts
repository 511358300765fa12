/** What is missing or down, and how to mend it. It changes nothing. */
import { statfsSync } from 'node:fs';
import type { ConverterClass } from '../../crds/types.ts';
import { isAccepted, savedApiKey } from './api-key.ts';
import { canonical, readStack, type Stack } from './home.ts';
import { Kubernetes } from './kubernetes.ts';
import { SERVERS } from './launch.ts';
import { logOf } from './logs.ts';
import { CLASSES_PATH } from './manifests.ts';
import { officeShortfall } from './office.ts';
import { installCommand, missingPackages, RUNTIME_PACKAGES } from './packages.ts';
import { pidOf, type Server, SUPERVISOR } from './programs.ts';
import { findSignatures } from './servers/signatures.ts';

const UP = 'Run `remold up`.';
const LOW_DISK_BYTES = 5e9;

export interface Finding {
  subject: string;
  level: 'ok' | 'warning' | 'error';
  message: string;
  remedy?: string;
}

export async function diagnose(path: string): Promise<Finding[]> {
  const home = canonical(path);
  const stack = readStack(home);
  if (!stack) return [checkPackages(), ...checkOffice(), fault('stack', `was never started in ${home}`, UP)];
  const machine = [checkPackages(), ...checkOffice(), checkSignatures(stack), checkDisk(home)];
  const supervisor = pidOf(home, SUPERVISOR);
  if (!supervisor && !SERVERS.some(({ name }) => pidOf(home, name))) return [...machine, fault('stack', 'is down', UP)];
  const programs = [
    supervisor ? ok(SUPERVISOR, 'is running') : fault(SUPERVISOR, 'is not running, so nothing is restarted', UP),
    ...(await Promise.all(SERVERS.map((server) => checkServer(stack, server)))),
  ];
  if (programs.some(({ level }) => level !== 'ok')) return [...machine, ...programs];
  return [...machine, ...programs, await checkKey(stack), ...(await checkClasses(stack))];
}

function ok(subject: string, message: string): Finding {
  return { subject, level: 'ok', message };
}

function warning(subject: string, message: string, remedy: string): Finding {
  return { subject, level: 'warning', message, remedy };
}

function fault(subject: string, message: string, remedy: string): Finding {
  return { subject, level: 'error', message, remedy };
}

function checkPackages(): Finding {
  const missing = missingPackages(RUNTIME_PACKAGES);
  return missing.length === 0
    ? ok('packages', 'are all installed')
    : fault('packages', `are missing: ${missing.join(', ')}`, `Run: ${installCommand(missing)}`);
}

function checkOffice(): Finding[] {
  const shortfall = officeShortfall();
  const remedy = 'Install a newer one. On Debian 12, `remold up` does so if it may use apt.';
  return shortfall ? [warning('engines', shortfall, remedy)] : [];
}

function checkSignatures(stack: Stack): Finding {
  const folder = findSignatures(stack);
  return folder
    ? ok('signatures', `are in ${folder}`)
    : warning('signatures', 'are missing, so clamd finds no real malware', 'Run `sudo freshclam`, then `remold up`.');
}

function checkDisk(home: string): Finding {
  const { bavail, bsize } = statfsSync(home);
  const message = `has ${((bavail * bsize) / 1e9).toFixed(1)} GB free`;
  return bavail * bsize < LOW_DISK_BYTES ? warning('disk', message, `Make room for ${home}.`) : ok('disk', message);
}

async function checkServer(stack: Stack, server: Server): Promise<Finding> {
  const { name } = server;
  const remedy = `Read ${logOf(stack.home, name)}, then run \`remold down\` and \`remold up\`.`;
  if (!pidOf(stack.home, name)) return fault(name, 'is not running', remedy);
  const ready = await server.isReady(stack).catch(() => false);
  return ready ? ok(name, 'is ready') : fault(name, 'runs, but is not ready', remedy);
}

async function checkKey(stack: Stack): Promise<Finding> {
  const key = savedApiKey(stack.home);
  return key && (await isAccepted(stack, key))
    ? ok('key', 'is accepted')
    : fault('key', 'is refused', 'Run `remold up` for a new one, and read the env file again.');
}

async function checkClasses(stack: Stack): Promise<Finding[]> {
  const kubernetes = new Kubernetes(stack);
  const { items } = await kubernetes.call<{ items: ConverterClass[] }>('GET', CLASSES_PATH);
  kubernetes.close();
  return items.map(({ metadata: { name }, status }) => {
    const trouble = status?.conditions?.find((condition) => condition.type === 'Ready' && condition.status === 'False');
    return trouble
      ? warning(`class ${name}`, `is not ready: ${trouble.message}`, `Run: kubectl describe converterclass ${name}`)
      : ok(`class ${name}`, 'is installed');
  });
}
