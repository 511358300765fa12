/** Buttons that change something. With the read-only token they are disabled. */
import type { ComponentChildren, VNode } from 'preact';
import { useContext, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../client.tsx';
import { CanMutate } from '../queries.tsx';
import { Problem } from './page.tsx';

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
  const clear = (): void => setState({ isBusy: false });
  const run = (task: () => Promise<unknown>): void => {
    if (state.isBusy) return;
    setState({ isBusy: true });
    task().then(clear, (error: unknown) => setState({ isBusy: false, error: messageOf(error) }));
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
  return (
    <button class={kind} disabled={Boolean(why)} title={why ?? undefined} aria-busy={isBusy} onClick={onClick}>
      {label}
    </button>
  );
}

/** Acts at once. */
export function Action({ act, ...trigger }: ActionProps & { act: () => Promise<unknown> }): VNode {
  const { isBusy, error, run, clear } = useTask();
  return (
    <>
      <Trigger {...trigger} isBusy={isBusy} onClick={() => run(act)} />
      {error && (
        <Dialog title={`${trigger.label} failed`} onClose={clear}>
          <Problem>{error}</Problem>
          <footer>
            <button onClick={clear}>Close</button>
          </footer>
        </Dialog>
      )}
    </>
  );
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
  const close = (): void => {
    setOpen(false);
    clear();
  };
  return (
    <>
      <Trigger {...trigger} onClick={() => setOpen(true)} />
      {isOpen && (
        <Dialog title={title} onClose={close}>
          <form
            onSubmit={(event) => {
              event.preventDefault();
              const form = new FormData(event.currentTarget);
              run(() => act(form).then(close));
            }}
          >
            {children}
            {error && <Problem>{error}</Problem>}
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
