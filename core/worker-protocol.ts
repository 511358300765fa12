/** What a worker and the controller's gateway say to each other. Running Jobs outlive an upgrade: only add to it. */
import { z } from 'zod';
import { Program } from './catalog/own-formats.ts';

export const ERROR_CODES = [
  'invalid_input',
  'password_required',
  'invalid_option',
  'limit_exceeded',
  'input_changed',
  'input_deleted',
  'timeout',
  'out_of_memory',
  'converter_unavailable',
  'internal_error',
] as const;
export type ErrorCode = (typeof ERROR_CODES)[number];

/** Failures that more than one program reports. */
export const INPUT_DELETED = {
  code: 'input_deleted',
  message: 'The input was deleted before its conversion.',
} as const;
export const TIMED_OUT = { code: 'timeout', message: 'The conversion took longer than this service allows.' } as const;
export const OUT_OF_MEMORY = {
  code: 'out_of_memory',
  message: 'The conversion needs more memory than this service allows.',
} as const;

/** How much of the end of an engine's log is kept, in characters. */
export const LOG_TAIL_LENGTH = 4000;

export const Limits = z.object({
  /** Over all frames or pages of an image. */
  pixels: z.number(),
  /** Rendered to images, or merged. */
  pages: z.number(),
  archiveEntries: z.number(),
  unpackedBytes: z.number(),
  outputBytes: z.number(),
});
export type Limits = z.infer<typeof Limits>;

export const DEFAULT_LIMITS: Limits = {
  pixels: 16_384 * 16_384,
  pages: 2000,
  archiveEntries: 100_000,
  unpackedBytes: 10e9,
  outputBytes: 5e9,
};

export const WARNING_CODES = [
  'content_omitted',
  'appearance_changed',
  'font_substituted',
  'links_not_fetched',
  'pages_without_text',
  'encoding_guessed',
  'type_differs',
  'value_not_calculated',
] as const;
export type WarningCode = (typeof WARNING_CODES)[number];

/** These keep a report inside the gateway's limit on a body, and a record small. */
export const MAX_WARNINGS = 20;
export const MAX_WARNING_LENGTH = 400;
export const MAX_SHEET_NAMES = 256;

/** What a completed output lacks, or what was guessed. The code is open, so that an old gateway takes a new one. */
export const Warning = z.object({ code: z.string().max(63), message: z.string().max(MAX_WARNING_LENGTH) });
export type Warning = z.infer<typeof Warning>;

/** What a worker knows of a file. Only the keys that apply to it are there. */
export const Facts = z
  .object({
    pages: z.int(),
    width: z.int(),
    height: z.int(),
    frames: z.int(),
    durationSeconds: z.number(),
    sheets: z.array(z.string()).max(MAX_SHEET_NAMES),
    entries: z.int(),
  })
  .partial();
export type Facts = z.infer<typeof Facts>;

/** What a worker has to say of a conversion that it completed. */
export const Findings = z.object({ warnings: z.array(Warning).max(MAX_WARNINGS), input: Facts, output: Facts });
export type Findings = z.infer<typeof Findings>;

const Values = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));

/** What the catalog made of a request when it was accepted. No later change of a class alters it. */
export const Resolved = z.object({
  className: z.string(),
  source: z.string(),
  targetMime: z.string(),
  /** The preset's parameters under the parsed options, less the passwords. */
  params: Values,
  program: Program.optional(),
});
export type Resolved = z.infer<typeof Resolved>;

const RemoteFile = z.object({
  url: z.string(),
  name: z.string().optional(),
  mime: z.string(),
  size: z.number(),
  sha256: z.string(),
});

/**
 * The key, among the options of a record and an assignment, of how many files the work reads if that is more than one.
 * An older gateway drops all but the first file and passes the options on, and an older worker refuses an option that
 * it does not know. So neither can complete such work with one file.
 */
export const FILE_COUNT = '_files';

export const Assignment = z.object({
  conversionId: z.string(),
  attempt: z.int(),
  requestId: z.string(),
  input: RemoteFile,
  /** The inputs after the first, in order. */
  moreInputs: z.array(RemoteFile).optional(),
  assets: z.array(RemoteFile.extend({ path: z.string() })).optional(),
  target: z.string(),
  preset: z.string(),
  /** As the client sent them, passwords included. */
  options: Values,
  /** An older gateway or API leaves it out. */
  resolved: Resolved.optional(),
  preserveMetadata: z.boolean(),
  limits: Limits,
  timeoutSeconds: z.number(),
  heartbeatSeconds: z.number(),
  /** How long to keep trying an object store that is away. */
  patienceSeconds: z.number(),
  /** Whether to ask for another assignment after completing this one. */
  reusable: z.boolean(),
});
export type Assignment = z.infer<typeof Assignment>;

/** `POST /assignment`, a long poll. A worker that has served before is retired unless more comes soon. */
export const Readiness = z.object({ hasServed: z.boolean() });
export type Readiness = z.infer<typeof Readiness>;

export const Orders = z.discriminatedUnion('action', [
  z.object({ action: z.literal('convert'), assignment: Assignment }),
  z.object({ action: z.literal('wait') }),
  z.object({ action: z.literal('retire') }),
]);
export type Orders = z.infer<typeof Orders>;

/** Every later message names its attempt, and gets 410 once that attempt is no longer this pod's. */
const About = z.object({ conversionId: z.string().max(63), attempt: z.int().min(1) });
const log = z.string().max(LOG_TAIL_LENGTH);
const size = z.int().min(1);

/** `POST /progress`, which is the heartbeat too. */
export const Progress = About.extend({ status: z.enum(['scanning', 'processing']), percent: z.int().min(0).max(99) });
export type Progress = z.infer<typeof Progress>;

/** `POST /output` asks where to put an output of this size. */
export const OutputRequest = About.extend({ size });
export type OutputRequest = z.infer<typeof OutputRequest>;

export const OutputAddress = z.object({ url: z.string(), contentType: z.string() });
export type OutputAddress = z.infer<typeof OutputAddress>;

export const MAX_LINK_LENGTH = 8192;

/**
 * `POST /link` asks for what a link leads to, which is relative to the page or whole. 200 brings the bytes, with a
 * Content-Location if a whole link was redirected.
 */
export const LinkRequest = About.extend({ link: z.string().max(MAX_LINK_LENGTH) });
export type LinkRequest = z.infer<typeof LinkRequest>;

/** With 422 this link cannot be had, and with 403 the attempt may fetch none. The reason names no address. */
export const LinkFault = z.object({ reason: z.string() });
export type LinkFault = z.infer<typeof LinkFault>;

export const Result = z.discriminatedUnion('outcome', [
  z.object({
    outcome: z.literal('completed'),
    size,
    sha256: z.string().regex(/^[0-9a-f]{64}$/),
    findings: Findings.optional(),
    log,
  }),
  z.object({ outcome: z.literal('failed'), code: z.enum(ERROR_CODES), message: z.string().max(1000), log }),
  /** Not the input's fault, so another attempt may succeed. */
  z.object({ outcome: z.literal('interrupted'), reason: z.string().max(1000), log }),
]);
export type Result = z.infer<typeof Result>;

/** `POST /result` */
export const Report = About.extend({ result: Result });
export type Report = z.infer<typeof Report>;
