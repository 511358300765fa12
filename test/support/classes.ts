import { until } from './until.ts';

export async function getJson(stack, ...what) {
  return JSON.parse(await stack.kubectl('get', ...what, '-o', 'json'));
}

/** Changes a ConverterClass, and waits until the controller has seen that. */
export async function changeClass(stack, name, spec) {
  await stack.kubectl('patch', 'converterclass', name, '--type=merge', '-p', JSON.stringify({ spec }));
  await until(async () => {
    const { metadata, status } = await getJson(stack, 'converterclass', name);
    return status.observedGeneration === metadata.generation;
  });
}

/** Runs `work` while nothing of the class is admitted. */
export async function whilePaused(stack, name, work) {
  await changeClass(stack, name, { paused: true });
  try {
    return await work();
  } finally {
    await changeClass(stack, name, { paused: false });
  }
}
