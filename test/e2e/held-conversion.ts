import { shellIn, standbyPod } from './installation.ts';
import { film } from './samples.ts';

const STOP_ENCODER = `
  echo > /scratch/watching
  while :; do
    for process in $(grep -lsax ffmpeg /proc/[0-9]*/comm | cut -d/ -f3); do
      grep -qsa output.webm /proc/$process/cmdline && kill -STOP $process && echo $process && exit
    done
    sleep 0.05
  done`;

/** A video conversion whose encoder is stopped, so that it stays in flight until `resume`, however fast the machine. */
export async function holdConversion(client) {
  const file = await client.upload(await film('testsrc2=s=640x360:d=8'));
  const pod = await standbyPod('video');
  const stopped = shellIn(pod, STOP_ENCODER);
  await shellIn(pod, 'until [ -e /scratch/watching ]; do sleep 0.05; done');
  const id = await client.create(file, 'webm');
  const process = await stopped;
  return { id, pod, resume: () => shellIn(pod, 'kill -CONT "$1"', process) };
}
