/** Installs the system packages that the tests need, or names those that it cannot. */
import { installCurrentOffice, officeShortfall } from '../cli/stack/office.ts';
import { installCommand, installPackages, RUNTIME_PACKAGES, TEST_PACKAGES } from '../cli/stack/packages.ts';

installCurrentOffice(console.error);
const missing = installPackages({ ...RUNTIME_PACKAGES, ...TEST_PACKAGES }, console.error);
if (missing.length > 0) {
  console.error(`The tests need more packages. Run: ${installCommand(missing)}`);
  process.exitCode = 1;
}
const shortfall = officeShortfall();
if (shortfall) console.error(`${shortfall} The tests of these will fail.`);
