/** The resident Chromium. Each conversion gets a profile of its own, in memory, which ends with it. */
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium, type Page } from 'playwright-core';
import { ConversionFailure, Interruption } from '../engine.ts';

const PROGRAM = 'chromium-headless-shell';
const FLAGS = [
  // `site.ts` answers every request. These stop what is no request: sockets, early connections and WebRTC.
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--disable-quic',
  // Hinting fits letters to a screen's pixels, which spaces them unevenly on paper.
  '--font-render-hinting=none',
];

export class Chromium {
  readonly #home: string;
  #browser?: Browser;
  /** A tab without scripts, which has shown nobody's page yet. */
  #spare?: Page;

  constructor(home: string) {
    this.#home = home;
  }

  /** Opens the next conversion's tab ahead of time, and lets `warmUp` use it. */
  async prepare(warmUp: (tab: Page) => Promise<void>): Promise<void> {
    this.#spare = await this.#open(false);
    await warmUp(this.#spare);
  }

  /** The tab is closed when `work` ends or `signal` aborts, which also ends whatever `work` is waiting for. */
  async withTab<T>(scripts: boolean, signal: AbortSignal, work: (tab: Page) => Promise<T>): Promise<T> {
    const tab = (scripts ? undefined : this.#takeSpare()) ?? (await this.#open(scripts));
    const { promise: stopped, reject: stop } = Promise.withResolvers<never>();
    const onAbort = (): void => stop(signal.reason);
    signal.addEventListener('abort', onAbort);
    tab.on('crash', () =>
      stop(new ConversionFailure('limit_exceeded', 'The page is too large or complex for the browser.')),
    );
    try {
      signal.throwIfAborted();
      return await Promise.race([stopped, work(tab)]);
    } catch (error) {
      throw this.#browser?.isConnected() ? error : new Interruption('Chromium has ended');
    } finally {
      signal.removeEventListener('abort', onAbort);
      await tab.context().close();
    }
  }

  async stop(): Promise<void> {
    await this.#browser?.close();
  }

  #takeSpare(): Page | undefined {
    const spare = this.#spare;
    this.#spare = undefined;
    return spare?.isClosed() ? undefined : spare;
  }

  async #open(javaScriptEnabled: boolean): Promise<Page> {
    if (!this.#browser?.isConnected()) this.#browser = await launch(this.#home);
    const context = await this.#browser.newContext({
      javaScriptEnabled,
      acceptDownloads: false,
      locale: 'en-US',
      reducedMotion: 'reduce',
    });
    context.setDefaultTimeout(0);
    return context.newPage();
  }
}

function launch(home: string): Promise<Browser> {
  const { PATH = '' } = process.env;
  const executablePath = PATH.split(delimiter)
    .map((folder) => join(folder, PROGRAM))
    .find(existsSync);
  if (!executablePath) throw new Error(`${PROGRAM} is not installed.`);
  return chromium.launch({
    executablePath,
    args: FLAGS,
    env: { PATH, HOME: home, TMPDIR: home, LC_ALL: 'C.UTF-8', TZ: 'UTC' },
    // It needs user namespaces or a setuid helper, and a restricted pod has neither.
    chromiumSandbox: false,
    // The worker still has to report when it is told to end.
    handleSIGTERM: false,
  });
}
