import { API_VERSION, type Conversion, type ConversionSpec, LABELS } from '../../crds/types.ts';
import { optionsOfRecord, sourceOfRecord } from '../records/conversions.ts';
import { inputIdsOf } from '../records/inputs.ts';
import type { ConversionRecord } from '../records/types.ts';

/** A step's name is its owner's text, and Kubernetes refuses any other as a label. */
const LABEL_VALUE = /^[a-z\d]([\w.-]{0,61}[a-z\d])?$/i;

export function labelsOf(record: ConversionRecord): Record<string, string> {
  return {
    [LABELS.conversion]: record._id,
    [LABELS.account]: record.accountId,
    [LABELS.workerType]: record.workerType,
    [LABELS.sourceFormat]: sourceOfRecord(record) ?? '',
    ...(record.bulkId && { [LABELS.bulk]: record.bulkId }),
    ...(record.step && { [LABELS.pipeline]: record.step.pipelineId }),
    ...(record.step && LABEL_VALUE.test(record.step.name) && { [LABELS.step]: record.step.name }),
  };
}

/** The resource of a record. `options` holds no password, so neither does this. */
export function resourceFor(record: ConversionRecord): object {
  return {
    apiVersion: API_VERSION,
    kind: 'Conversion',
    metadata: { name: record._id, labels: labelsOf(record) },
    spec: {
      ...inputsInSpec(record),
      targetFormat: record.target,
      preset: record.preset,
      options: Object.fromEntries(Object.entries(optionsOfRecord(record)).map(([key, value]) => [key, String(value)])),
      preserveMetadata: record.preserveMetadata,
    },
  };
}

function inputsInSpec(record: ConversionRecord): Partial<ConversionSpec> {
  if (!record.moreInputs && !record.assets) return { inputFileId: record.input.fileId };
  const { files, assets } = inputIdsOf(record);
  return { inputFileIds: files, ...(record.assets && { assets }) };
}

/** Ours are named by the id in their label. A copy under another name is as good as written by hand. */
export function isHandWritten({ metadata }: Conversion): boolean {
  return metadata.labels?.[LABELS.conversion] !== metadata.name;
}

export function conversionIdOf(resource: Conversion): string {
  return isHandWritten(resource) ? resource.metadata.uid : resource.metadata.name;
}
