/** MongoDB, as a replica set of one that asks for a password. */
import { join } from 'node:path';
import { type Db, MongoClient, MongoServerError } from 'mongodb';
import { type Stack, writePrivate } from '../home.ts';
import { LOOPBACK } from '../ports.ts';
import { run, type Server } from '../programs.ts';
import { PROBE_TIMEOUT_MS } from './probes.ts';

const NAME = 'remold';

export const mongod: Server = {
  name: 'mongod',
  isReady: (stack) => asAdmin(mongodbUrl(stack), isPrimary),
  async setUp(stack) {
    try {
      await asAdmin(mongodbUrl(stack), (admin) => followPort(admin, stack));
    } catch (error) {
      if (!(error instanceof MongoServerError && error.codeName === 'AuthenticationFailed')) throw error;
      await asAdmin(`mongodb://${hostOf(stack)}/?directConnection=true`, (admin) => initialise(admin, stack));
    }
  },
};

export function mongodbUrl(stack: Stack): string {
  const credentials = `${NAME}:${stack.secrets.mongodbPassword}`;
  return `mongodb://${credentials}@${hostOf(stack)}/${NAME}?authSource=admin&directConnection=true`;
}

export function startMongod(stack: Stack): Promise<void> {
  const args = [
    '--dbpath=.',
    `--bind_ip=${LOOPBACK}`,
    `--port=${stack.ports.mongod}`,
    '--nounixsocket',
    `--replSet=${NAME}`,
    '--auth',
    `--keyFile=${writePrivate(join(stack.home, 'config/mongod.key'), stack.secrets.mongodbKey)}`,
    '--oplogSize=256',
    '--wiredTigerCacheSizeGB=0.5',
    '--quiet',
    '--setParameter=diagnosticDataCollectionEnabled=false',
    // A process that dies inside a transaction locks its records for this long.
    '--setParameter=transactionLifetimeLimitSeconds=10',
    // There is no other member to hand over to.
    '--setParameter=shutdownTimeoutMillisForSignaledShutdown=0',
  ];
  return run(stack, mongod, { command: join(stack.tools, 'mongod'), args });
}

function hostOf({ ports }: Stack): string {
  return `${LOOPBACK}:${ports.mongod}`;
}

function replicaSet(stack: Stack): object {
  return { _id: NAME, version: 1, members: [{ _id: 0, host: hostOf(stack) }] };
}

async function asAdmin<Result>(url: string, use: (admin: Db) => Promise<Result>): Promise<Result> {
  const client = new MongoClient(url, { serverSelectionTimeoutMS: 1000, socketTimeoutMS: 6 * PROBE_TIMEOUT_MS });
  return use(client.db('admin')).finally(() => client.close());
}

async function isPrimary(admin: Db): Promise<boolean> {
  return (await admin.command({ hello: 1 })).isWritablePrimary === true;
}

/** Until there is a user, MongoDB lets a local client do these two things. */
async function initialise(admin: Db, stack: Stack): Promise<void> {
  if (!(await admin.command({ hello: 1 })).setName) await admin.command({ replSetInitiate: replicaSet(stack) });
  await admin.command({ createUser: NAME, pwd: stack.secrets.mongodbPassword, roles: ['root'] });
}

/** A member that comes back on another port no longer finds itself in its set. */
async function followPort(admin: Db, stack: Stack): Promise<void> {
  const { config } = await admin.command({ replSetGetConfig: 1 });
  if (config.members[0].host !== hostOf(stack))
    await admin.command({ replSetReconfig: replicaSet(stack), force: true });
}
