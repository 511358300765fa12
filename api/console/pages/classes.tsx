import type { VNode } from 'preact';
import { call } from '../client.tsx';
import { count, counted, duration, words } from '../format.tsx';
import type { LoadFragment } from '../operations.generated.ts';
import { Action } from '../parts/actions.tsx';
import { NoLeader } from '../parts/health.tsx';
import { Card, Empty, Heading, Loaded, Notice } from '../parts/page.tsx';
import { Badge, Facts } from '../parts/values.tsx';
import { useQuery } from '../queries.tsx';
import { href } from '../route.tsx';

interface Pair {
  source: string;
  target: string;
}

interface ClassProps extends LoadFragment {
  isStale: boolean;
  pairs?: Pair[];
  onChange: () => void;
}

export function Classes(): VNode {
  const query = useQuery('Classes', {}, 3);
  // These are many, and seldom change.
  const offers = useQuery('Pairs', {}).data?.converterClasses;
  return (
    <>
      <Heading title="Classes" />
      <Loaded query={query}>
        {({ controller, converterClasses }) => (
          <>
            {controller?.hasLeader === false && <NoLeader {...controller} />}
            {converterClasses?.length ? (
              <div class="tiles">
                {converterClasses.map((each) => (
                  <ConverterClass
                    key={each.name}
                    {...each}
                    isStale={!controller?.hasLeader || query.error !== undefined}
                    pairs={offers?.find(({ name }) => name === each.name)?.pairs}
                    onChange={query.refresh}
                  />
                ))}
              </div>
            ) : (
              <Empty title="No converter classes">
                Nothing can be converted without them. The chart installs one for each worker type.
              </Empty>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

/** Resume stands apart from Pause, so that no second click, however late, undoes the first. */
function ConverterClass(shown: ClassProps): VNode {
  const { name, paused, running, maxConcurrent, backlog, pairs } = shown;
  const setPaused = (to: boolean) => () => call('SetClassPaused', { name, paused: to }).then(shown.onChange);
  const queue = href('conversions', { className: name, status: 'QUEUED' });
  return (
    <Card
      title={words(name)}
      aside={
        <div class="row">
          <Readiness {...shown} />
          <Action label="Pause" hindrance={paused ? 'It is paused.' : undefined} act={setPaused(true)} />
        </div>
      }
    >
      {paused && (
        <Notice tone="waiting" action={<Action label="Resume" kind="primary" act={setPaused(false)} />}>
          It starts no conversion.
        </Notice>
      )}
      {!paused && shown.notReadyMessage && <p class="notice bad">{shown.notReadyMessage}</p>}
      <progress
        class={shown.isStale ? 'plain' : 'busy'}
        max={maxConcurrent}
        value={running}
        aria-label="Slots in use"
      />
      <Facts
        facts={{
          Running: `${running} of ${maxConcurrent}`,
          Queued: (
            <a href={queue}>
              {count(shown.queued)}
              {backlog > 0 && `, ${count(backlog)} in the backlog`}
            </a>
          ),
          Standby: `${shown.standbyReady} of ${shown.standby}`,
          Timeout: duration(shown.timeoutSeconds),
          'Per Job':
            shown.maxConversionsPerJob > 1 ? `Up to ${shown.maxConversionsPerJob} conversions` : 'One conversion',
          Image: <code>{shown.image}</code>,
        }}
      />
      {pairs && <Pairs pairs={pairs} isCustom={shown.isCustom} />}
    </Card>
  );
}

function Readiness({ paused, ready, isStale }: ClassProps): VNode {
  if (paused) return <Badge tone="waiting">Paused</Badge>;
  if (isStale) return <Badge tone="plain">Stale</Badge>;
  return ready ? <Badge tone="good">Ready</Badge> : <Badge tone="bad">Not ready</Badge>;
}

/** Sources that have the same targets share a line. */
function Pairs({ pairs, isCustom }: { pairs: Pair[]; isCustom: boolean }): VNode {
  const bySource = Map.groupBy(pairs, ({ source }) => source);
  const byTargets = Map.groupBy(bySource, ([, some]) => some.map(({ target }) => target).join(' '));
  return (
    <details class="pairs" open={isCustom}>
      <summary>
        {counted(pairs.length, 'pair')} {isCustom && 'of your own'}
      </summary>
      <ul>
        {[...byTargets].map(([targets, sources]) => (
          <li key={targets}>
            <b>{sources.map(([source]) => source).join(' ')}</b> → {targets}
          </li>
        ))}
      </ul>
    </details>
  );
}
