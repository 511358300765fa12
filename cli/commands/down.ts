import { down } from '../stack/down.ts';
import { defaultHome } from '../stack/home.ts';

export async function stopStack(): Promise<void> {
  console.error((await down(defaultHome())) ? 'Remold is down. Its data is kept.' : 'Remold was not running.');
}
