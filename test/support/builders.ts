/** Records and resources for tests of the pure code. Each takes only the fields that a case is about. */
export const T0 = new Date('2027-01-01T00:00:00Z');
export const at = (seconds) => new Date(T0.getTime() + seconds * 1000);

export function aRecord(fields = {}) {
  return {
    _id: 'cnv-1',
    schema: 1,
    rev: 1,
    accountId: 'acc-1',
    tier: 'pro',
    requestId: 'request-1',
    workerType: 'image',
    input: { fileId: 'fil-1', key: 'key', name: 'a.png', mime: 'image/png', size: 1, sha256: '0' },
    target: 'webp',
    preset: 'web',
    options: {},
    preserveMetadata: false,
    hasPassword: false,
    status: 'queued',
    active: true,
    progress: 0,
    backlog: false,
    falseStarts: 0,
    attempts: [],
    queuedAt: T0,
    ...fields,
  };
}

export function aBinding(fields = {}) {
  return { name: 'cnv-1-1', origin: 'new', ordinal: 1, reusable: false, timeoutSeconds: 600, boundAt: T0, ...fields };
}

function metadataOf(name, fields) {
  const times = { creationTimestamp: T0.toISOString() };
  return { name, namespace: 'remold', uid: `uid-of-${name}`, resourceVersion: '1', generation: 1, ...times, ...fields };
}

export function aResource({ name = 'cnv-1', metadata, spec, status } = {}) {
  return {
    metadata: metadataOf(name, { labels: { 'remold.dev/conversion': name }, ...metadata }),
    spec: {
      inputFileId: 'fil-1',
      targetFormat: 'webp',
      options: {},
      preserveMetadata: false,
      cancelled: false,
      ...spec,
    },
    status: { phase: 'Queued', ...status },
  };
}

export function aClass(spec = {}) {
  const defaults = {
    workVolumeSize: '1Gi',
    timeoutSeconds: 600,
    maxConcurrent: 2,
    standby: 0,
    maxConversionsPerJob: 1,
  };
  return { metadata: metadataOf('image'), spec: { image: 'converter:1', ...defaults, ...spec } };
}

export function aJob({ metadata, status } = {}) {
  return { metadata: metadataOf('cnv-1-1', metadata), status };
}

/** `state` is that of its worker, and `sidecar` that of a container before it. */
export function aPod({ metadata, state, sidecar, ...status } = {}) {
  const worker = { name: 'worker', image: 'converter:1', state };
  const containers = sidecar ? [{ name: 'proxy', image: 'proxy:1', state: sidecar }, worker] : [worker];
  return {
    metadata: metadataOf('cnv-1-1-abcde', metadata),
    spec: { containers: containers.map(({ name, image }) => ({ name, image })) },
    status: { containerStatuses: state && containers, ...status },
  };
}
