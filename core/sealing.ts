import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';

/** Something made with one of the sealing keys, in base64. */
export interface Keyed {
  keyId: string;
  value: string;
}

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** The keys of the `sealingKeys` setting. The first is used from now on; the others still open what they sealed. */
export class Keyring {
  readonly #keys = new Map<string, { seal: Buffer; sign: Buffer }>();
  readonly currentId: string;

  constructor(setting: string) {
    const entries = setting.split(',').map((entry) => entry.split(':'));
    for (const [id = '', key = ''] of entries)
      this.#keys.set(id, { seal: derive(key, 'seal'), sign: derive(key, 'sign') });
    this.currentId = entries[0]?.[0] ?? '';
  }

  /** AES-256-GCM, bound to `owner`, so that it cannot be moved to another record. */
  seal(secrets: Record<string, string>, owner: string): Keyed {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv('aes-256-gcm', this.#key(this.currentId).seal, nonce).setAAD(Buffer.from(owner));
    const sealed = [nonce, cipher.update(JSON.stringify(secrets)), cipher.final(), cipher.getAuthTag()];
    return { keyId: this.currentId, value: Buffer.concat(sealed).toString('base64') };
  }

  /** Gives nothing if the key is gone or the value was changed. */
  open({ keyId, value }: Keyed, owner: string): Record<string, string> | undefined {
    const bytes = Buffer.from(value, 'base64');
    try {
      const nonce = bytes.subarray(0, NONCE_BYTES);
      const decipher = createDecipheriv('aes-256-gcm', this.#key(keyId).seal, nonce, { authTagLength: TAG_BYTES });
      decipher.setAAD(Buffer.from(owner)).setAuthTag(bytes.subarray(-TAG_BYTES));
      const clear = Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
      return JSON.parse(clear.toString()) as Record<string, string>;
    } catch {
      return undefined;
    }
  }

  /** The same secrets under the current key. What cannot be opened stays as it is. */
  reseal(sealed: Keyed, owner: string): Keyed {
    const secrets = this.open(sealed, owner);
    return secrets ? this.seal(secrets, owner) : sealed;
  }

  /** An HMAC, as a plain hash of a request would let its password be guessed. */
  fingerprint(text: string, keyId = this.currentId): Keyed {
    return { keyId, value: createHmac('sha256', this.#key(keyId).sign).update(text).digest('base64') };
  }

  matches(text: string, { keyId, value }: Keyed): boolean {
    return this.#keys.has(keyId) && this.fingerprint(text, keyId).value === value;
  }

  #key(id: string): { seal: Buffer; sign: Buffer } {
    const key = this.#keys.get(id);
    if (!key) throw new Error(`There is no sealing key ${id}`);
    return key;
  }
}

function derive(key: string, purpose: string): Buffer {
  return Buffer.from(hkdfSync('sha256', Buffer.from(key, 'base64'), '', `remold ${purpose}`, 32));
}
