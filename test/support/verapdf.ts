/** veraPDF, the validator of PDF/A. It starts slowly, so it is given many files at once. */
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';

/** For each file, the rules of PDF/A-2b that it breaks. */
export function brokenRules(paths) {
  const toolchain = join(import.meta.dirname, '../../cli/toolchain.sh');
  const prefix = execFileSync(toolchain, ['verapdf'], { encoding: 'utf8' }).trim();
  const env = { ...process.env, JAVA_HOME: join(prefix, 'lib/jvm'), PATH: `${prefix}/bin:${process.env.PATH}` };
  const args = ['--flavour', '2b', '--format', 'json', ...paths];
  const { stdout } = spawnSync(join(prefix, 'bin/verapdf'), args, { env, encoding: 'utf8', maxBuffer: 1e9 });
  const jobs = new Map(JSON.parse(stdout).report.jobs.map((job) => [job.itemDetails.name, job]));
  return paths.map((path) => {
    const [result] = [jobs.get(path).validationResult ?? []].flat();
    if (!result) return ['It cannot be read'];
    return result.details.ruleSummaries.map(({ clause, description }) => `${clause}: ${description}`);
  });
}
