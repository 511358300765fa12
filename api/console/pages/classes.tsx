import type { VNode } from 'preact';
import { call } from '../client.tsx';
import { count, duration, words } from '../format.tsx';
import type { LoadFragment } from '../operations.generated.ts';
import { Action } from '../parts/actions.tsx';
import { Card, Empty, Heading, Loaded } from '../parts/page.tsx';
import { Badge, Facts } from '../parts/values.tsx';
import { useQuery } from '../queries.tsx';
import { href } from '../route.tsx';

export function Classes(): VNode {
  const query = useQuery('Classes', {}, 3);
  return (
    <>
      <Heading title="Classes" />
      <Loaded query={query}>
        {({ converterClasses }) =>
          converterClasses?.length ? (
            <div class="tiles">
              {converterClasses.map((each) => (
                <ConverterClass key={each.name} {...each} onChange={query.refresh} />
              ))}
            </div>
          ) : (
            <Empty title="No converter classes">
              Nothing can be converted without them. The chart installs one for each worker type.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

function ConverterClass({ onChange, ...shown }: LoadFragment & { onChange: () => void }): VNode {
  const { name, paused, ready, running, maxConcurrent, backlog } = shown;
  const toggle = (): Promise<void> => call('SetClassPaused', { name, paused: !paused }).then(onChange);
  const state = ready ? <Badge tone="good">Ready</Badge> : <Badge tone="bad">Not ready</Badge>;
  const queue = href('conversions', { className: name, status: 'QUEUED' });
  return (
    <Card
      title={words(name)}
      aside={
        <div class="row">
          {paused ? <Badge tone="waiting">Paused</Badge> : state}
          <Action label={paused ? 'Resume' : 'Pause'} kind={paused ? 'primary' : undefined} act={toggle} />
        </div>
      }
    >
      {!paused && shown.notReadyMessage && <p class="notice bad">{shown.notReadyMessage}</p>}
      <progress class="busy" max={maxConcurrent} value={running} aria-label="Slots in use" />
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
    </Card>
  );
}
