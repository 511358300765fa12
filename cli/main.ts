#!/usr/bin/env node
/** The `remold` command. What calls a service runs on Node 20.19 and later. The local stack needs Node 24. */
import './node-20.ts';
import { needNode24 } from './node-24.ts';

const args = process.argv.slice(2);

/** Help should not wait for the tools to be installed, and it runs on any Node 20. */
function asksOnlyForHelp(): boolean {
  const flags = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  return [undefined, 'help', '-V', '--version'].includes(args[0]) || ['-h', '--help'].includes(flags.at(-1) ?? '');
}

// Node has this feature from 20.19 and 22.12 on, by when it has all else that the command uses.
if (!process.features.require_module && !asksOnlyForHelp()) await needNode24();
await (await import('./program.ts')).run(args);
