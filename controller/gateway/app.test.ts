import { once } from 'node:events';
import { MongoNetworkError } from 'mongodb';
import t from 'tap';
import { KubeError } from '../../core/kube/client.ts';
import { Unavailable } from '../../core/unavailable.ts';
import { TOKEN_AUDIENCE } from '../job-template.ts';
import { createGateway } from './app.ts';

const extra = { 'authentication.kubernetes.io/pod-name': ['job-abcde'], 'authentication.kubernetes.io/pod-uid': ['1'] };
const user = { username: 'system:serviceaccount:remold:worker', extra };
const REVIEW = { status: { authenticated: true, audiences: [TOKEN_AUDIENCE], user } };

/** The status of a heartbeat's answer and the levels logged, when the token's review or the record's read fails. */
async function answerWhen({ review, read }) {
  const logged = [];
  const services = {
    settings: { workerServiceAccount: 'worker' },
    log: { warn: () => logged.push('warn'), error: () => logged.push('error') },
    kube: { namespace: 'remold', send: () => (review ? Promise.reject(review) : Promise.resolve(REVIEW)) },
    database: { conversions: { findOne: () => (read ? Promise.reject(read) : Promise.resolve(null)) } },
  };
  await using server = createGateway(services, new AbortController().signal).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const response = await fetch(`http://127.0.0.1:${server.address().port}/progress`, {
    method: 'POST',
    headers: { authorization: 'Bearer token', 'content-type': 'application/json' },
    body: JSON.stringify({ conversionId: 'cnv-1', attempt: 1, status: 'scanning', percent: 0 }),
  });
  await response.text();
  return [response.status, ...logged];
}

const CASES = [
  ['a conversion that is gone', {}, [410]],
  ['MongoDB away', { read: new MongoNetworkError('closed') }, [503, 'warn']],
  ['Kubernetes away', { review: new Unavailable('Kubernetes', new Error('refused')) }, [503, 'warn']],
  ['Kubernetes starting', { review: new KubeError(403, 'forbidden') }, [503, 'warn']],
  ['a bug', { read: new TypeError('no such function') }, [500, 'error']],
  ['a review that makes no sense', { review: new KubeError(400, 'bad request') }, [500, 'error']],
];

for (const [name, faults, expected] of CASES) t.same(await answerWhen(faults), expected, name);
