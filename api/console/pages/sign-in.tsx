import type { VNode } from 'preact';
import { call, session } from '../client.tsx';
import { useTask } from '../parts/actions.tsx';
import { Field, textIn } from '../parts/fields.tsx';
import { Notice } from '../parts/page.tsx';
import { PATIENCE_MS } from '../queries.tsx';

export function SignIn({ onSignedIn }: { onSignedIn: () => void }): VNode {
  const { isBusy, error, run } = useTask();
  const signIn = async (token: string): Promise<void> => {
    session.begin(token);
    await call('Access', {}, AbortSignal.timeout(PATIENCE_MS));
    onSignedIn();
  };
  return (
    <main class="sign-in">
      <form
        class="card"
        onSubmit={(event) => {
          event.preventDefault();
          const token = textIn(new FormData(event.currentTarget), 'token');
          run(() => signIn(token));
        }}
      >
        <h1 class="brand">
          <img src="console/logo.svg" alt="" /> Remold
        </h1>
        <Field label="Admin token">
          <input type="password" name="token" required autofocus autocomplete="current-password" />
        </Field>
        {error && <Notice tone="bad">{error}</Notice>}
        <button class="primary" aria-busy={isBusy}>
          Sign in
        </button>
        <small>The read-only token works too. It is kept until you close this tab.</small>
      </form>
    </main>
  );
}
