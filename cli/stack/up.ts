/** `up` as a user runs it: it installs what is missing, starts the stack, proves it and says how to go on. */
import { join } from 'node:path';
import { z } from 'zod';
import { variableOf } from '../../core/settings.ts';
import type { ConverterClass } from '../../crds/types.ts';
import { savedApiKey } from './api-key.ts';
import { canonical, defaultHome, type Stack, StackError } from './home.ts';
import { Kubernetes } from './kubernetes.ts';
import { launch } from './launch.ts';
import { CLASSES_PATH } from './manifests.ts';
import { installCurrentOffice, officeShortfall } from './office.ts';
import { installCommand, installPackages, RUNTIME_PACKAGES } from './packages.ts';
import { convertSample } from './sample.ts';
import { isWired, type Settings, settingsIn } from './servers/services.ts';
import { EICAR_WARNING, fetchSignatures, findSignatures } from './servers/signatures.ts';
import { type Access, addressesOf, quote } from './shell.ts';

export interface UpOptions {
  /** `REMOLD_HOME` of `env` if absent, else the default. */
  home?: string;
  /** Where the `REMOLD_*` settings come from. The process's own if absent. */
  env?: NodeJS.ProcessEnv;
  /** Takes each line of progress. They go to standard error if absent. */
  say?(this: void, line: string): void;
}

export async function up(options: UpOptions = {}): Promise<Access & { home: string }> {
  const { env = process.env, say = console.error } = options;
  const home = canonical(options.home ?? defaultHome(env));
  const mayFetch = z.stringbool().safeParse(env.REMOLD_FETCH_SIGNATURES || 'true');
  if (!mayFetch.success) throw new StackError('REMOLD_FETCH_SIGNATURES must be true or false.');
  const { settings, ignored } = splitSettings(env);
  installCurrentOffice(say);
  const missing = installPackages(RUNTIME_PACKAGES, say);

  say(`Starting Remold in ${home}`);
  const signatures = async (stack: Stack): Promise<string | undefined> => {
    if (mayFetch.data) await fetchSignatures(stack, say);
    return findSignatures(stack);
  };
  // Without its class, LibreOffice prints web pages.
  const classes = missing.includes('chromium-headless-shell') ? { browser: false as const } : undefined;
  const stack = await launch(home, { settings, classes, signatures, say });
  const access = { ...addressesOf(stack), apiKey: savedApiKey(home) ?? '' };
  const busy = await isImageClassHeldUp(stack);
  if (!busy) await convertSample(home, access).then(() => say('  A sample was converted'));

  const warnings = [
    busy && 'No sample was converted, as the image class is paused or has a queue.',
    ignored.length > 0 && `The stack sets these itself, and ignores yours: ${ignored.join(', ')}.`,
    missing.length > 0 && `Some conversions will fail or lack fonts until you run: ${installCommand(missing)}`,
    officeShortfall(),
    !findSignatures(stack) && EICAR_WARNING,
  ];
  for (const warning of warnings) if (warning) say(`\nWarning: ${warning}`);
  say(nextSteps(home, access));
  return { home, ...access };
}

function splitSettings(env: NodeJS.ProcessEnv): { settings: Settings; ignored: string[] } {
  // A shell that has read an `env` file holds an admin token, which is no wish to change it.
  const given = Object.entries(settingsIn(env)).filter(([name]) => name !== 'adminToken');
  return {
    settings: Object.fromEntries(given.filter(([name]) => !isWired(name))),
    ignored: given.filter(([name]) => isWired(name)).map(([name]) => variableOf(name)),
  };
}

async function isImageClassHeldUp(stack: Stack): Promise<boolean> {
  const kubernetes = new Kubernetes(stack);
  const { spec, status } = await kubernetes.call<ConverterClass>('GET', `${CLASSES_PATH}/image`);
  kubernetes.close();
  return spec.paused === true || ((status?.queued ?? 0) > 0 && (status?.running ?? 0) >= spec.maxConcurrent);
}

function nextSteps(home: string, { url, adminUrl }: Access): string {
  return `
Remold is up.

  API       ${url}
  Its docs  ${new URL('/docs', url).href}
  Console   ${new URL('/', adminUrl).href}

To use it from this shell:

  . ${quote(join(home, 'env'))}
  remold convert photo.png --to webp
  kubectl get conversions
`;
}
