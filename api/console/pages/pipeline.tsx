import type { VNode } from 'preact';
import { STEP_TONES } from '../choices.tsx';
import { call } from '../client.tsx';
import { span, words } from '../format.tsx';
import type { FlowFragment } from '../operations.generated.ts';
import { FormAction } from '../parts/actions.tsx';
import { Graph } from '../parts/graph.tsx';
import { Card, Empty, Heading, Loaded } from '../parts/page.tsx';
import { AccountLink, Facts, Status, Time, Warnings } from '../parts/values.tsx';
import { useQuery } from '../queries.tsx';
import { href } from '../route.tsx';

export function Pipeline({ id }: { id: string }): VNode {
  const query = useQuery('Pipeline', { id }, 2);
  const shown = query.data?.pipeline;
  return (
    <>
      <Heading title={shown?.reference || 'Pipeline'}>
        {shown && <Status status={shown.status} />}
        {shown?.status === 'PROCESSING' && (
          <FormAction
            label="Cancel"
            kind="danger"
            title="Cancel this pipeline?"
            submit="Cancel it"
            act={() => call('CancelPipeline', { id }).then(query.refresh)}
          >
            <p>The steps that run are cancelled, and those that wait are skipped.</p>
          </FormAction>
        )}
      </Heading>
      <Loaded query={query}>
        {({ pipeline }) =>
          pipeline ? (
            <>
              <Warnings warnings={pipeline.warnings} />
              <Card title="Steps">
                <Graph items={pipeline.steps}>{(step) => <Step {...step} />}</Graph>
              </Card>
              <Details {...pipeline} />
            </>
          ) : (
            <Empty title="No such pipeline">
              Nothing has the id <code>{id}</code>. Its record may have expired.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

function Step({ name, status, needs, targetFormat, conversion }: FlowFragment['steps'][number]): VNode {
  const Box = conversion ? 'a' : 'div';
  const why = conversion?.waitingReason ?? conversion?.errorCode;
  return (
    <Box
      class={`step ${STEP_TONES[status]}`}
      href={conversion ? href(`conversions/${conversion.id}`) : undefined}
      title={needs.length > 0 ? `${name} needs ${needs.join(', ')}` : name}
    >
      <span class="named">
        <b>
          <bdi>{name}</bdi>
        </b>
        <code class="muted">→ {targetFormat}</code>
      </span>
      <span class="standing">
        <Status status={status} />
        {why && <small>{words(why)}</small>}
      </span>
    </Box>
  );
}

function Details({ id, accountId, account, requestId, createdAt, finishedAt }: FlowFragment): VNode {
  return (
    <Card title="Details">
      <Facts
        facts={{
          Id: <code>{id}</code>,
          Account: <AccountLink id={accountId} account={account} />,
          Created: <Time at={createdAt} />,
          Took: finishedAt && span(createdAt, finishedAt),
          Request: <code>{requestId}</code>,
        }}
      />
    </Card>
  );
}
