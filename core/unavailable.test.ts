import { once } from 'node:events';
import { createServer } from 'node:net';
import { MongoBulkWriteError, MongoClient, MongoNetworkError, MongoServerError } from 'mongodb';
import t from 'tap';
import { absentServer } from './unavailable.ts';

const server = createServer((socket) => socket.destroy());
await once(server.listen(0, '127.0.0.1'), 'listening');
const client = new MongoClient(`mongodb://127.0.0.1:${server.address().port}`, { serverSelectionTimeoutMS: 50 });
const files = client.db('test').collection('files');
t.teardown(() => client.close().finally(() => server.close()));

const verdictOn = async (call) => call().then(() => t.fail('the call succeeded'), absentServer);

t.test('a database that cannot be reached is an outage, also for a write of many', async (t) => {
  t.equal(await verdictOn(() => files.findOne({})), 'The database');
  t.equal(await verdictOn(() => files.insertMany([{}, {}])), 'The database');
  t.equal(absentServer(new MongoBulkWriteError(new MongoNetworkError('connection closed'), {})), 'The database');
});

t.test('of the answers of a server, a failover is an outage and a wrong query is not', async (t) => {
  const verdicts = [10_107, 11_602, 64, 2, 11_000].map((code) => absentServer(new MongoServerError({ code })));
  t.strictSame(verdicts, [...Array(3).fill('The database'), undefined, undefined]);
  t.equal(absentServer(new MongoServerError({ code: 462, errorLabels: ['SystemOverloadedError'] })), 'The database');
});

t.test('a wrong use of the driver is no outage', async (t) => {
  t.equal(await verdictOn(() => files.insertMany([])), undefined);
  t.equal(await verdictOn(() => files.updateOne({}, { name: 'no operator' })), undefined);
});
