/** A change can fail after its dialog or its page has gone, so its failure stands above every page. */
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../client.tsx';
import { Notice } from './page.tsx';

const failures = new EventTarget();

export function reportFailure(action: string, error: unknown): void {
  failures.dispatchEvent(new ErrorEvent('failure', { message: `${action} failed. ${messageOf(error)}` }));
}

export function Failures(): VNode {
  const [messages, setMessages] = useState<string[]>([]);
  useEffect(() => {
    const add = (event: Event): void => setMessages((shown) => [...new Set(shown).add((event as ErrorEvent).message)]);
    failures.addEventListener('failure', add);
    return () => failures.removeEventListener('failure', add);
  }, []);
  const dismiss = (message: string): void => setMessages(messages.filter((each) => each !== message));
  return (
    <div class="failures">
      {messages.map((message) => (
        <Notice key={message} tone="bad" action={<button onClick={() => dismiss(message)}>Dismiss</button>}>
          {message}
        </Notice>
      ))}
    </div>
  );
}
