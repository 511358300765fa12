/** Installs the system packages that the tests need, or names those that it cannot. */
import { installCommand, installPackages, RUNTIME_PACKAGES, TEST_PACKAGES } from '../cli/stack/packages.ts';

const missing = installPackages({ ...RUNTIME_PACKAGES, ...TEST_PACKAGES }, console.error);
if (missing.length > 0) {
  console.error(`The tests need more packages. Run: ${installCommand(missing)}`);
  process.exitCode = 1;
}
