import { GetObjectCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
import t from 'tap';
import { Presigner } from './presigner.ts';

const signingDate = new Date('2027-01-01T00:00:00Z');
const key = "acc-1/2027/01/01/fil-1-Résumé (final) it's 100%+*.png";
const disposition = `attachment; filename="a b.png"; filename*=UTF-8''%C3%A9.png`;

function partsOf(address) {
  const { origin, pathname, searchParams } = new URL(address);
  return [origin, pathname, Object.fromEntries(searchParams)];
}

for (const [name, config] of Object.entries({
  'a store on a port': { endpoint: 'http://127.0.0.1:8333', forcePathStyle: true },
  'a store under a path': { endpoint: 'https://files.example.com/s3', forcePathStyle: true },
  'AWS, with temporary credentials': { credentials: { accessKeyId: 'a', secretAccessKey: 'b', sessionToken: 'c/+=' } },
})) {
  t.test(`the addresses of ${name} are those that the SDK makes`, async (t) => {
    const client = new S3Client({
      region: 'eu-west-1',
      credentials: { accessKeyId: 'id', secretAccessKey: 'secret' },
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
      ...config,
    });
    const ours = (wanted) => new Presigner(client, 'bucket').sign({ key, seconds: 300, ...wanted }, signingDate);
    const theirs = (command) =>
      getSignedUrl(client, command, { expiresIn: 300, signingDate, signableHeaders: new Set(['content-type']) });
    const at = { Bucket: 'bucket', Key: key };
    t.strictSame(
      partsOf(
        await ours({ method: 'GET', query: { 'x-id': 'GetObject', 'response-content-disposition': disposition } }),
      ),
      partsOf(await theirs(new GetObjectCommand({ ...at, ResponseContentDisposition: disposition }))),
    );
    t.strictSame(
      partsOf(
        await ours({
          method: 'PUT',
          query: { 'x-id': 'PutObject' },
          headers: { 'content-type': 'image/png', 'content-length': '7' },
        }),
      ),
      partsOf(await theirs(new PutObjectCommand({ ...at, ContentType: 'image/png', ContentLength: 7 }))),
    );
  });
}
