import { readFileSync } from 'node:fs';
import type { PrivateKey } from 'openpgp';
import { cachedFile } from '../tools.ts';

export interface Signer {
  keyId: string;
  publicKey: string;
  /** A detached binary signature, as SHA256SUMS.sig holds. */
  sign(text: string): Promise<Uint8Array>;
}

// Fixed, and in the past: a key or signature from the future is refused.
const date = new Date('2020-01-01T00:00:00Z');

let signer: Promise<Signer> | undefined;

/** Terraform accepts any key that the registry lists, so a throwaway one will do. */
export function registrySigner(): Promise<Signer> {
  return (signer ??= loadSigner());
}

async function loadSigner(): Promise<Signer> {
  // A large library, loaded only once a provider is installed.
  const openpgp = await import('openpgp');
  const keyFile = await cachedFile('registry-key.asc', async () => {
    const userIDs = [{ name: 'Loopback registry' }];
    return (await openpgp.generateKey({ type: 'rsa', rsaBits: 2048, subkeys: [], userIDs, date })).privateKey;
  });
  const key: PrivateKey = await openpgp.readPrivateKey({ armoredKey: readFileSync(keyFile, 'utf8') });
  return {
    keyId: key.getKeyID().toHex().toUpperCase(),
    publicKey: key.toPublic().armor(),
    async sign(text) {
      const message = await openpgp.createMessage({ binary: Buffer.from(text) });
      return openpgp.sign({ message, signingKeys: key, detached: true, format: 'binary', date });
    },
  };
}
