import t from 'tap';
import { ABILITIES } from '../../core/catalog/index.ts';
import { checkFetching } from './destinations.ts';

const check = (fetch_links, allowFetchLinks, abilities) => () =>
  checkFetching({ settings: { allowFetchLinks }, catalog: { current: { abilities } } }, { params: { fetch_links } });

t.doesNotThrow(check(true, true, ABILITIES), 'links may be fetched');
t.doesNotThrow(check(false, false, []), 'a conversion without the option needs nothing');
t.throws(check(true, false, ABILITIES), { code: 'address_refused', message: /fetch_links: The operator/ });
t.throws(check(true, true, []), { code: 'unavailable' }, 'an older leader cannot fetch');
