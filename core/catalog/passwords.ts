import type { Option } from './types.ts';

/** Engines read a password as one line, so it cannot hold a control character. */
const oneLine = {
  type: 'string',
  group: 'Security',
  secret: true,
  expects: '1 to 127 bytes with no control characters',
  accepts: (value: string): boolean =>
    /^\P{Cc}+$/u.test(value) && value.isWellFormed() && Buffer.byteLength(value) <= 127,
} as const;

export const PASSWORD = {
  ...oneLine,
  key: 'password',
  label: 'Password',
  help: 'Encrypts the output with AES-256.',
  proOnly: true,
} satisfies Option;

export const INPUT_PASSWORD = {
  ...oneLine,
  key: 'input_password',
  label: 'Input password',
  help: 'Opens a protected input.',
  expects: '1 to 255 characters with no control characters',
  accepts: (value: string): boolean => /^\P{Cc}{1,255}$/u.test(value) && value.isWellFormed(),
} satisfies Option;
