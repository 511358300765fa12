import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { call } from '../client.tsx';
import { count } from '../format.tsx';
import type { KeyFragment, UpdateApiKeyInput } from '../operations.generated.ts';
import { Dialog, FormAction } from '../parts/actions.tsx';
import { Field, textIn } from '../parts/fields.tsx';
import { Card, Empty } from '../parts/page.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { Badge, KeyName, Time } from '../parts/values.tsx';

const SCOPES = ['files:write', 'files:delete', 'convert:write', 'history:read', 'webhooks:write'];

const rate = (perMinute: number | null): string => (perMinute ? count(perMinute) : 'default');

const COLUMNS: Column<KeyFragment>[] = [
  { title: 'Name', kind: 'text', cell: ({ id, name }) => <bdi title={id}>{name}</bdi> },
  { title: 'Key', cell: ({ prefix }) => <code>{prefix}…</code> },
  { title: 'Scopes', cell: ({ scopes }) => <small class="prose">{scopes.join(', ') || 'reads only'}</small> },
  { title: 'Requests/min', kind: 'number', cell: (key) => rate(key.requestsPerMinute) },
  { title: 'Conversions/min', kind: 'number', cell: (key) => rate(key.conversionsPerMinute) },
  { title: 'Created', cell: ({ createdAt }) => <Time at={createdAt} /> },
];

export function Keys({
  accountId,
  keys,
  onChange,
}: {
  accountId: string;
  keys: KeyFragment[];
  onChange: () => void;
}): VNode {
  const [secret, setSecret] = useState<string>();
  const create = async (form: FormData): Promise<void> => {
    setSecret((await call('CreateApiKey', { input: { accountId, ...settingsIn(form) } })).createApiKey.secret);
    onChange();
  };
  const actions: Column<KeyFragment> = {
    title: 'Actions',
    kind: 'actions',
    cell: (key) => <KeyActions apiKey={key} onChange={onChange} />,
  };
  return (
    <Card
      title="API keys"
      aside={
        <FormAction label="New key" kind="primary" title="New API key" submit="Create" act={create}>
          <KeyFields />
        </FormAction>
      }
    >
      {keys.length > 0 ? (
        <Table columns={[...COLUMNS, actions]} rows={keys} />
      ) : (
        <Empty title="No keys yet">This account needs a key to call the REST API.</Empty>
      )}
      {secret && <Secret secret={secret} onClose={() => setSecret(undefined)} />}
    </Card>
  );
}

function KeyActions({ apiKey, onChange }: { apiKey: KeyFragment; onChange: () => void }): VNode {
  const { id, revokedAt } = apiKey;
  if (revokedAt) return <Badge tone="plain">Revoked</Badge>;
  const update = async (form: FormData): Promise<void> => {
    const input = changesIn(form, apiKey);
    if (Object.keys(input).length > 0) await call('UpdateApiKey', { id, input });
    onChange();
  };
  return (
    <div class="row">
      <FormAction label="Edit" title="Edit the key" submit="Save" act={update}>
        <KeyFields apiKey={apiKey} />
      </FormAction>
      <FormAction
        label="Revoke"
        kind="danger"
        title="Revoke this key?"
        submit="Revoke it"
        act={() => call('RevokeApiKey', { id }).then(onChange)}
      >
        <p>
          <KeyName {...apiKey} /> is refused from its next request on. This cannot be undone.
        </p>
      </FormAction>
    </div>
  );
}

function KeyFields({ apiKey }: { apiKey?: KeyFragment }): VNode {
  const rateField = (name: 'requestsPerMinute' | 'conversionsPerMinute'): VNode => (
    <input
      type="number"
      name={name}
      min={1}
      max={2 ** 31 - 1}
      placeholder="default"
      defaultValue={apiKey?.[name]?.toString()}
    />
  );
  return (
    <>
      <Field label="Name">
        <input name="name" required maxLength={200} defaultValue={apiKey?.name} />
      </Field>
      <fieldset class="row">
        <legend>Scopes</legend>
        {SCOPES.map((scope) => (
          <label key={scope} class="inline">
            <input type="checkbox" name={scope} defaultChecked={apiKey?.scopes.includes(scope) ?? true} /> {scope}
          </label>
        ))}
      </fieldset>
      <div class="pair">
        <Field label="Requests a minute">{rateField('requestsPerMinute')}</Field>
        <Field label="Conversions a minute">{rateField('conversionsPerMinute')}</Field>
      </div>
    </>
  );
}

function settingsIn(
  form: FormData,
): Pick<KeyFragment, 'name' | 'scopes' | 'requestsPerMinute' | 'conversionsPerMinute'> {
  return {
    name: textIn(form, 'name'),
    scopes: SCOPES.filter((scope) => form.has(scope)),
    requestsPerMinute: Number(textIn(form, 'requestsPerMinute')) || null,
    conversionsPerMinute: Number(textIn(form, 'conversionsPerMinute')) || null,
  };
}

/** Only what differs from the key as it was shown, so that a change made elsewhere meanwhile stands. */
function changesIn(form: FormData, shown: KeyFragment): UpdateApiKeyInput {
  const { scopes, ...fields } = settingsIn(form);
  const scopeChanges = {
    addScopes: scopes.filter((scope) => !shown.scopes.includes(scope)),
    removeScopes: SCOPES.filter((scope) => shown.scopes.includes(scope) && !scopes.includes(scope)),
  };
  return Object.fromEntries([
    ...Object.entries(fields).filter(([name, value]) => value !== shown[name as keyof typeof fields]),
    ...Object.entries(scopeChanges).filter(([, changed]) => changed.length > 0),
  ]);
}

function Secret({ secret, onClose }: { secret: string; onClose: () => void }): VNode {
  const [label, setLabel] = useState('Copy');
  const copy = (): void => {
    navigator.clipboard.writeText(secret).then(
      () => setLabel('Copied'),
      () => setLabel('Copy it by hand'),
    );
  };
  return (
    <Dialog title="Your new key" onClose={onClose}>
      <p>Store it now. Remold keeps only its hash, and cannot show it again.</p>
      <Field label="Secret">
        <input class="secret" readOnly value={secret} onFocus={(event) => event.currentTarget.select()} />
      </Field>
      <footer>
        {isSecureContext && <button onClick={copy}>{label}</button>}
        <button class="primary" onClick={onClose}>
          Done
        </button>
      </footer>
    </Dialog>
  );
}
