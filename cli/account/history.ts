/** `remold list` and `remold usage`. */
import type { ConversionFilter, FileRecord, Pipeline, Snapshot, Usage, UsageOptions } from '../../client/index.ts';
import { connect } from '../access.ts';
import { detailOf, pairOf } from '../commands/conversions.ts';
import { UsageError } from '../failure.ts';
import { typeName } from '../file-type.ts';
import { byteSize, printJson } from '../terminal/text.ts';
import { type Columns, type Flags, show, showList, toSecond } from './show.ts';

const CONVERSIONS: Columns<Snapshot> = {
  ID: ({ id }) => id,
  CREATED: ({ queued_at }) => toSecond(queued_at),
  STATUS: ({ status }) => status,
  FORMATS: pairOf,
  REFERENCE: ({ reference }) => reference,
  DETAIL: detailOf,
};

const FILES: Columns<FileRecord> = {
  ID: ({ id }) => id,
  EXPIRES: ({ expires_at }) => toSecond(expires_at),
  TYPE: ({ mime_type }) => typeName(mime_type),
  SIZE: ({ size_bytes }) => byteSize(size_bytes),
  NAME: ({ original_name }) => original_name,
};

const PIPELINES: Columns<Pipeline> = {
  ID: ({ id }) => id,
  CREATED: ({ created_at }) => toSecond(created_at),
  STATUS: ({ status }) => status,
  STEPS: ({ steps }) => `${steps.filter(({ status }) => status === 'completed').length} of ${steps.length}`,
  REFERENCE: ({ reference }) => reference,
};

const DAYS: Columns<Usage['days'][number]> = {
  DAY: ({ date }) => date,
  COMPLETED: ({ completed }) => completed,
  FAILED: ({ failed }) => failed,
  INPUT: ({ input_bytes }) => byteSize(input_bytes),
  OUTPUT: ({ output_bytes }) => byteSize(output_bytes),
  TIME: ({ duration_ms }) => `${duration_ms / 1000} s`,
};

export async function list(
  kind: 'conversions' | 'files' | 'pipelines',
  flags: Flags & ConversionFilter,
): Promise<void> {
  if (kind === 'conversions') return showList(connect().listConversions(flags), CONVERSIONS, flags);
  if (Object.keys(flags).some((flag) => flag !== 'limit' && flag !== 'json')) {
    throw new UsageError(`The filters are for conversions, and not for ${kind}.`);
  }
  if (kind === 'files') return showList(connect().listFiles(flags), FILES, flags);
  return showList(connect().pipelines.list(flags), PIPELINES, flags);
}

export async function usage(flags: Flags & UsageOptions): Promise<void> {
  const answer = await connect().usage(flags);
  if (flags.json) return printJson(answer);
  const { tier, max_file_bytes, bulk_max, conversions_per_day, ...rates } = answer.limits;
  const daily = conversions_per_day === null ? '' : `, and ${conversions_per_day} conversions a day`;
  console.log(`The ${tier} tier: files of ${byteSize(max_file_bytes)}, bulks of ${bulk_max}${daily}.`);
  console.log(
    `This key: ${rates.requests_per_minute} requests and ${rates.conversions_per_minute} conversions a minute.\n`,
  );
  show(
    answer.days.filter(({ completed, failed }) => completed + failed > 0),
    DAYS,
    flags,
  );
}
