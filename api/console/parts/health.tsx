/** What keeps conversions from starting, which no figure shows by itself. */
import type { VNode } from 'preact';
import { words } from '../format.tsx';
import type { LeaderFragment } from '../operations.generated.ts';
import { useQuery } from '../queries.tsx';
import { href } from '../route.tsx';
import { Notice } from './page.tsx';
import { Time } from './values.tsx';

export function NoLeader({ lastSeenAt }: LeaderFragment): VNode {
  return (
    <Notice tone="bad">
      <b>No controller is running.</b> Nothing starts or finishes, and the figures of the classes are stale.{' '}
      {lastSeenAt && (
        <>
          One was last seen on <Time at={lastSeenAt} />.
        </>
      )}
    </Notice>
  );
}

export function Hindrances(): VNode {
  const { data, error } = useQuery('Health', {}, 5);
  if (error) return <Notice tone="waiting">Whether work can start is unknown. {error}</Notice>;
  if (data?.controller?.hasLeader === false) return <NoLeader {...data.controller} />;
  const hindered = data?.converterClasses?.filter(({ paused, ready }) => paused || !ready) ?? [];
  return (
    <>
      {hindered.map(({ name, paused }) => (
        <Notice key={name} tone={paused ? 'waiting' : 'bad'} action={<a href={href('classes')}>See the classes</a>}>
          <b>{words(name)}</b> is {paused ? 'paused' : 'not ready'}, and starts no conversion.
        </Notice>
      ))}
    </>
  );
}
