/** The Makefile's way into the stack: `up`, `down` and `test-packages`. */
import { down } from './down.ts';
import { defaultHome, StackError } from './home.ts';
import { installCommand, installPackages, RUNTIME_PACKAGES, TEST_PACKAGES } from './packages.ts';

const TARGETS: Record<string, () => unknown> = {
  up: async () => (await import('./up.ts')).up(),
  down: async () =>
    console.error((await down(defaultHome())) ? 'Remold is down. Its data is kept.' : 'Remold was not running.'),
  'test-packages'() {
    const missing = installPackages({ ...RUNTIME_PACKAGES, ...TEST_PACKAGES }, console.error);
    if (missing.length > 0) throw new StackError(`The tests need more packages. Run: ${installCommand(missing)}`);
  },
};

try {
  const target = TARGETS[process.argv[2] ?? ''];
  if (!target) throw new StackError(`Name one of: ${Object.keys(TARGETS).join(', ')}`);
  await target();
} catch (error) {
  console.error(error instanceof StackError ? error.message : error);
  process.exit(1);
}
