/** What a shell needs to use a stack: the `env` file, and the programs that it puts on PATH. */
import { join } from 'node:path';
import { sourceOf, type Stack, writePrivate } from './home.ts';
import { urlOf } from './ports.ts';
import { kubeconfigOf } from './servers/control-plane.ts';
import { compileCacheOf } from './servers/services.ts';

export interface Access {
  url: string;
  apiKey: string;
  adminUrl: string;
  adminToken: string;
}

export function quote(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

export function addressesOf({ ports, secrets }: Stack): Omit<Access, 'apiKey'> {
  return { url: `${urlOf(ports.api)}/v1`, adminUrl: `${urlOf(ports.admin)}/graphql`, adminToken: secrets.adminToken };
}

export function writeShims({ home, tools }: Stack): void {
  const write = (name: string, command: string[], ...lines: string[]): string => {
    const script = ['#!/bin/sh', ...lines, `exec ${command.map(quote).join(' ')} "$@"`, ''];
    return writePrivate(join(home, 'bin', name), script.join('\n'), 0o700);
  };
  for (const tool of ['kubectl', 'helm']) write(tool, [join(tools, tool)]);
  write(
    'remold',
    [process.execPath, sourceOf('cli/main')],
    `[ -n "$REMOLD_HOME" ] || export REMOLD_HOME=${quote(home)}`,
  );
  const cache = `export NODE_COMPILE_CACHE=${quote(compileCacheOf(home))}`;
  write('remold-worker', [process.execPath, sourceOf('converter-image/main')], cache);
}

export function writeEnv(stack: Stack, apiKey?: string): void {
  const { url, adminUrl, adminToken } = addressesOf(stack);
  const variables = {
    REMOLD_URL: url,
    REMOLD_API_KEY: apiKey,
    REMOLD_ADMIN_URL: adminUrl,
    REMOLD_ADMIN_TOKEN: adminToken,
    KUBECONFIG: kubeconfigOf(stack.home, 'admin'),
  };
  const lines = Object.entries(variables).flatMap(([name, value]) => (value ? `export ${name}=${quote(value)}` : []));
  const path = `export PATH=${quote(join(stack.home, 'bin'))}:"$PATH"`;
  writePrivate(join(stack.home, 'env'), [...lines, path, ''].join('\n'));
}
