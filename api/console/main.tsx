import { render, type VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { session } from './client.tsx';
import { Account } from './pages/account.tsx';
import { Accounts } from './pages/accounts.tsx';
import { AuditLog } from './pages/audit-log.tsx';
import { Classes } from './pages/classes.tsx';
import { Conversion } from './pages/conversion.tsx';
import { Conversions } from './pages/conversions.tsx';
import { Deliveries } from './pages/deliveries.tsx';
import { Exports } from './pages/exports.tsx';
import { Overview } from './pages/overview.tsx';
import { Pipeline } from './pages/pipeline.tsx';
import { Pipelines } from './pages/pipelines.tsx';
import { SignIn } from './pages/sign-in.tsx';
import { Failures } from './parts/failures.tsx';
import { Empty, Heading } from './parts/page.tsx';
import { Badge } from './parts/values.tsx';
import { CanMutate, useQuery } from './queries.tsx';
import { href, type Route, useRoute } from './route.tsx';
import { applyTheme, ThemePicker } from './theme.tsx';

const SECTIONS = {
  '': 'Overview',
  conversions: 'Conversions',
  pipelines: 'Pipelines',
  deliveries: 'Deliveries',
  exports: 'Exports',
  classes: 'Classes',
  accounts: 'Accounts',
  audit: 'Audit log',
};

function Page({ path, params }: Route): VNode {
  const [section, id] = path.split('/');
  if (section === '') return <Overview params={params} />;
  if (section === 'conversions') return id ? <Conversion id={id} /> : <Conversions params={params} />;
  if (section === 'pipelines') return id ? <Pipeline id={id} /> : <Pipelines params={params} />;
  if (section === 'deliveries') return <Deliveries params={params} />;
  if (section === 'exports') return <Exports params={params} />;
  if (section === 'classes') return <Classes />;
  if (section === 'accounts') return id ? <Account id={id} /> : <Accounts params={params} />;
  if (section === 'audit') return <AuditLog params={params} />;
  return (
    <>
      <Heading title="Not found" />
      <Empty title="No such page">
        <a href={href('')}>Go to the overview</a>
      </Empty>
    </>
  );
}

function Console(): VNode {
  const route = useRoute();
  const canMutate = useQuery('Access', {}, 30).data?.canMutate;
  const main = useRef<HTMLElement>(null);
  // As after a page load, the keyboard goes on from the top of the new content. A later effect would take
  // the focus from a field that someone has begun to type in.
  useLayoutEffect(() => {
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [route.path, route.params.after]);
  return (
    <div class="console">
      <aside>
        <a class="brand" href={href('')}>
          <img src="console/logo.svg" alt="" /> Remold
        </a>
        <nav aria-label="Sections">
          {Object.entries(SECTIONS).map(([path, title]) => (
            <a key={path} href={href(path)} aria-current={route.path.split('/')[0] === path && 'page'}>
              {title}
            </a>
          ))}
        </nav>
        <footer>
          {canMutate === false && <Badge tone="waiting">Read-only</Badge>}
          <ThemePicker />
          <button onClick={() => session.end()}>Sign out</button>
        </footer>
      </aside>
      <main ref={main} tabIndex={-1}>
        <Failures />
        <CanMutate.Provider value={canMutate ?? true}>
          <Page key={route.path} {...route} />
        </CanMutate.Provider>
      </main>
    </div>
  );
}

function App(): VNode {
  const [isSignedIn, setSignedIn] = useState(session.token() !== null);
  useEffect(() => addEventListener('signedout', () => setSignedIn(false)), []);
  return isSignedIn ? <Console /> : <SignIn onSignedIn={() => setSignedIn(true)} />;
}

function focusSearch(event: KeyboardEvent): void {
  const search = document.querySelector<HTMLInputElement>('input[type=search]');
  if (event.key !== '/' || event.target instanceof HTMLInputElement || !search) return;
  event.preventDefault();
  search.focus();
}

addEventListener('keydown', focusSearch);
applyTheme();
render(<App />, document.body.appendChild(document.createElement('div')));
