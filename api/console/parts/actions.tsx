/** Buttons that change something. With the read-only token they are disabled. */
import type { ComponentChildren, VNode } from 'preact';
import { useContext, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../client.tsx';
import { CanMutate } from '../queries.tsx';
import { reportFailure } from './failures.tsx';
import { Notice } from './page.tsx';

interface ActionProps {
  label: string;
  kind?: 'primary' | 'danger';
  /** Why it cannot be done now. */
  hindrance?: string | null;
}

/** Runs one task at a time, and keeps its error. */
export function useTask(): {
  isBusy: boolean;
  error?: string;
  run: (task: () => Promise<unknown>) => void;
  clear: () => void;
} {
  const [state, setState] = useState<{ isBusy: boolean; error?: string }>({ isBusy: false });
  const clear = (): void => setState(({ isBusy }) => ({ isBusy }));
  const run = (task: () => Promise<unknown>): void => {
    if (state.isBusy) return;
    setState({ isBusy: true });
    task().then(
      () => setState({ isBusy: false }),
      (error: unknown) => setState({ isBusy: false, error: messageOf(error) }),
    );
  };
  return { ...state, run, clear };
}

function Trigger({
  label,
  kind,
  hindrance,
  isBusy,
  onClick,
}: ActionProps & { isBusy?: boolean; onClick: () => void }): VNode {
  const why = useContext(CanMutate) ? hindrance : 'This token may only read.';
  // The second click of a double-click is ignored: the first may have put another button under it.
  return (
    <button
      class={kind}
      disabled={Boolean(why)}
      title={why ?? undefined}
      aria-busy={isBusy}
      onClick={(event) => event.detail < 2 && onClick()}
    >
      {label}
    </button>
  );
}

/** Acts at once. */
export function Action({ act, ...trigger }: ActionProps & { act: () => Promise<unknown> }): VNode {
  const { isBusy, run } = useTask();
  const onClick = (): void => run(() => act().catch((error: unknown) => reportFailure(trigger.label, error)));
  return <Trigger {...trigger} isBusy={isBusy} onClick={onClick} />;
}

interface FormProps extends ActionProps {
  title: string;
  submit: string;
  act: (form: FormData) => Promise<unknown>;
  children: ComponentChildren;
}

/** Asks first, with a form. */
export function FormAction({ title, submit, act, children, ...trigger }: FormProps): VNode {
  const [isOpen, setOpen] = useState(false);
  const { isBusy, error, run, clear } = useTask();
  const open = (): void => {
    clear();
    setOpen(true);
  };
  const close = (): void => setOpen(false);
  const send = (form: HTMLFormElement): Promise<void> =>
    act(new FormData(form)).then(close, (error: unknown) => {
      if (form.isConnected) throw error;
      reportFailure(trigger.label, error);
    });
  return (
    <>
      <Trigger {...trigger} isBusy={isBusy} onClick={open} />
      {isOpen && (
        <Dialog title={title} onClose={close}>
          <form
            onSubmit={(event) => {
              event.preventDefault();
              const form = event.currentTarget;
              run(() => send(form));
            }}
          >
            {children}
            {error && <Notice tone="bad">{error}</Notice>}
            <footer>
              <button type="button" onClick={close}>
                Close
              </button>
              <button class={trigger.kind ?? 'primary'} aria-busy={isBusy}>
                {submit}
              </button>
            </footer>
          </form>
        </Dialog>
      )}
    </>
  );
}

export function Dialog(props: { title: string; onClose: () => void; children: ComponentChildren }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing, unlike removing, gives the focus back to where it was.
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={props.onClose}>
      <h2 id={id}>{props.title}</h2>
      {props.children}
    </dialog>
  );
}
