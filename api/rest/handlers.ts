import type { Services } from '../services.ts';
import { cancelBulk, getBulk } from './bulks.ts';
import { cancelConversion, getConversion, getOutput } from './conversions.ts';
import { convert } from './convert.ts';
import { createBulk, createConversion } from './create.ts';
import { createPipeline } from './create-pipeline.ts';
import { deleteFile, getFile, presignUpload } from './files.ts';
import { finalizeFile } from './finalize.ts';
import { listFormats } from './formats.ts';
import { Idempotency } from './idempotency.ts';
import { importFile } from './import.ts';
import { listConversions, listFiles } from './lists.ts';
import type { Handlers } from './operation.ts';
import { cancelPipeline, getPipeline, getPipelineOutput, listPipelines } from './pipelines.ts';
import type { Rates } from './rates.ts';
import { ConversionReader } from './reader.ts';
import { Turns } from './turns.ts';
import * as webhooks from './webhooks.ts';
import { getUsage } from './usage.ts';

/** One set serves both versions. Each version's contract says which of them it has. */
export function createHandlers(services: Services, rates: Rates): Handlers {
  const rest = { ...services, rates, idempotency: new Idempotency(services), reader: new ConversionReader(services) };
  const finalizing = new Turns();
  return {
    listFormats: (call) => listFormats(rest, call),
    presignUpload: (call) => presignUpload(rest, call),
    finalizeFile: (call) => finalizing.take(`${call.caller.account._id}:${call.id}`, () => finalizeFile(rest, call)),
    importFile: (call) => importFile(rest, call),
    listFiles: (call) => listFiles(rest, call),
    getFile: (call) => getFile(rest, call),
    deleteFile: (call) => deleteFile(rest, call),
    convert: (call) => convert(rest, call),
    listConversions: (call) => listConversions(rest, call),
    createConversion: (call) => createConversion(rest, call),
    createBulk: (call) => createBulk(rest, call),
    getConversion: (call) => getConversion(rest, call),
    getOutput: (call) => getOutput(rest, call),
    cancelConversion: (call) => cancelConversion(rest, call),
    createWebhook: (call) => webhooks.createWebhook(rest, call),
    listWebhooks: (call) => webhooks.listWebhooks(rest, call),
    updateWebhook: (call) => webhooks.updateWebhook(rest, call),
    deleteWebhook: (call) => webhooks.deleteWebhook(rest, call),
    testWebhook: (call) => webhooks.testWebhook(rest, call),
    rotateWebhookSecret: (call) => webhooks.rotateWebhookSecret(rest, call),
    listDeliveries: (call) => webhooks.listDeliveries(rest, call),
    retryDelivery: (call) => webhooks.retryDelivery(rest, call),
    getBulk: (call) => getBulk(rest, call),
    cancelBulk: (call) => cancelBulk(rest, call),
    createPipeline: (call) => createPipeline(rest, call),
    listPipelines: (call) => listPipelines(rest, call),
    getPipeline: (call) => getPipeline(rest, call),
    getPipelineOutput: (call) => getPipelineOutput(rest, call),
    cancelPipeline: (call) => cancelPipeline(rest, call),
    getUsage: (call) => getUsage(rest, call),
  };
}
