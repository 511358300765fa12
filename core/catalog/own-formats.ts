/** The formats that an operator's class brings, beside those that Remold knows. */
import { z } from 'zod';

/** A format's name is also a label's value and the ending of a file that the worker names. */
const word = z.string().regex(/^[a-z0-9]([a-z0-9.-]{0,14}[a-z0-9])?$/, 'must be 1 to 16 lower-case letters or digits');

export const OwnFormat = z
  .object({
    name: word,
    mime: z.string().regex(/^[a-z]{1,30}\/[a-z0-9._+-]{1,127}$/, 'must be a MIME type in lower case'),
    extensions: z.array(word).default([]),
    text: z.boolean().optional(),
    magic: z
      .object({
        bytes: z.string().regex(/^([0-9a-f]{2}){1,64}$/i, 'must be 1 to 64 bytes in hexadecimal'),
        offset: z.int().min(0).max(65_536).default(0),
      })
      .optional(),
  })
  .refine(({ text = false, magic }) => text !== (magic !== undefined), 'must have either text: true or magic');
export type OwnFormat = z.infer<typeof OwnFormat>;

/** What a worker of an operator's class runs for one pair. */
export const Program = z.object({
  /** An argument list with placeholders. */
  command: z.array(z.string()),
  /** The output is what the program prints. */
  stdout: z.boolean(),
  /** The pair's source and target, if Remold does not know them. */
  formats: z.array(OwnFormat),
});
export type Program = z.infer<typeof Program>;
