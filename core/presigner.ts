import { GetObjectCommand, type S3Client } from '@aws-sdk/client-s3';
import { getSignedUrl, S3RequestPresigner } from '@aws-sdk/s3-request-presigner';

export interface Wanted {
  method: 'GET' | 'PUT';
  key: string;
  seconds: number;
  /** Headers that the request must come with. */
  headers?: Record<string, string>;
  query?: Record<string, string>;
}

/** Signs addresses of one bucket. `getSignedUrl` would run the SDK's whole middleware for each, at every poll. */
export class Presigner {
  readonly #client: S3Client;
  readonly #bucket: string;
  readonly #signer: S3RequestPresigner;
  #base: URL | undefined;

  constructor(client: S3Client, bucket: string) {
    this.#client = client;
    this.#bucket = bucket;
    this.#signer = new S3RequestPresigner(client.config);
  }

  async sign({ method, key, seconds, headers = {}, query = {} }: Wanted, signingDate = new Date()): Promise<string> {
    const { protocol, host, hostname, origin, pathname } = (this.#base ??= await this.#findBase());
    const path = pathname + key.split('/').map(escape).join('/');
    const request = { method, protocol, hostname, path, query, headers: { host, ...headers } };
    const options = { expiresIn: seconds, signingDate, signableHeaders: new Set(Object.keys(headers)) };
    const signed = await this.#signer.presign(request, options);
    const parameters = Object.entries(signed.query ?? {}).map(([name, value]) => `${name}=${escape(String(value))}`);
    return `${origin}${path}?${parameters.join('&')}`;
  }

  /** Where the bucket's objects are, by the SDK's rules for regions and path styles. */
  async #findBase(): Promise<URL> {
    return new URL('.', await getSignedUrl(this.#client, new GetObjectCommand({ Bucket: this.#bucket, Key: 'key' })));
  }
}

/** Signature Version 4 also escapes the five characters that `encodeURIComponent` leaves. */
function escape(text: string): string {
  return encodeURIComponent(text).replaceAll(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}
