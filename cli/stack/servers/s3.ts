/** SeaweedFS: master, volume server, filer and S3 gateway in one process. */
import { join } from 'node:path';
import { type Stack, writePrivate } from '../home.ts';
import { LOOPBACK } from '../ports.ts';
import { run, type Server } from '../programs.ts';
import { answers, get } from './probes.ts';

export const s3: Server = {
  name: 's3',
  async isReady({ ports }) {
    await answers(ports.s3, '/healthz');
    // The gateway answers before the master knows of a place to write.
    const status = JSON.parse(await get(ports.master, '/dir/status')) as { Topology: { Max: number } };
    return status.Topology.Max > 0;
  },
};

export function s3Credentials({ secrets }: Stack): { accessKeyId: string; secretAccessKey: string } {
  return { accessKeyId: 'remold', secretAccessKey: secrets.s3SecretKey };
}

export function startS3(stack: Stack): Promise<void> {
  const { accessKeyId: accessKey, secretAccessKey: secretKey } = s3Credentials(stack);
  const actions = ['Admin', 'Read', 'Write', 'List', 'Tagging'];
  const identities = [{ name: 'remold', credentials: [{ accessKey, secretKey }], actions }];
  const ports = (['master', 'volume', 'filer', 's3'] as const).flatMap((part) => [
    `-${part}.port=${stack.ports[part]}`,
    `-${part}.port.grpc=${stack.ports[`${part}Grpc`]}`,
  ]);
  const args = [
    '-logtostderr=true',
    'server',
    '-dir=.',
    `-ip=${LOOPBACK}`,
    ...ports,
    '-master.peers=none',
    '-master.volumeSizeLimitMB=1024',
    '-volume.max=0',
    '-volume.minFreeSpace=256MiB',
    '-volume.preStopSeconds=0',
    '-filer.localSocket=filer.sock',
    '-s3',
    `-s3.config=${writePrivate(join(stack.home, 'config/s3.json'), JSON.stringify({ identities }))}`,
    '-s3.localSocket=s3.sock',
    '-s3.port.iceberg=0',
  ];
  // By default it takes seven volumes at a time, which leaves a small disk none for the bucket.
  const env = { WEED_MASTER_VOLUME_GROWTH_COPY_1: '1' };
  return run(stack, s3, { command: join(stack.tools, 'weed'), args, env });
}
