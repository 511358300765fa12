import { Remold } from '../../../client/index.ts';
import { newV2Client } from '../../support/client.ts';
import { runRemold, writeFiles } from '../../support/command.ts';

/** Someone with an account of their own and a folder of these files. Their REMOLD_URL ends in /v2. */
export async function newUser(t, stack, files = {}) {
  const { url, secret } = await newV2Client(stack);
  const cwd = writeFiles(t.testdir(), files);
  const env = { REMOLD_HOME: stack.home, REMOLD_URL: url, REMOLD_API_KEY: secret };
  const remold = (...args) => runRemold(args, { cwd, env });
  const json = async (...args) => JSON.parse((await remold(...args, '--json')).stdout);
  return { cwd, env, remold, json, client: new Remold({ url, apiKey: secret }) };
}
