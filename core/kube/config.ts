import type { AgentOptions, RequestOptions } from 'node:https';
import { type DispatcherOptions, KubeConfig, type RequestContext } from '@kubernetes/client-node';
import { Agent, type Dispatcher, ProxyAgent } from 'undici';

/**
 * Over HTTP/1.1 a request that times out takes its connection with it. An HTTP/2 session would stay, dead, and every
 * later request would wait on it. The idle time is below that of common load balancers.
 */
const CONNECTIONS = { allowH2: false, keepAliveTimeout: 20_000 };

/** The library opens a TLS connection for each request. This keeps them, until a certificate changes. */
export class KeepAliveConfig extends KubeConfig {
  #kept: { certificates: string; dispatcher: Dispatcher } | undefined;

  override async applySecurityAuthentication(context: RequestContext): Promise<void> {
    const options: RequestOptions & AgentOptions = {};
    await this.applyToHTTPSOptions(options);
    if (options.auth) context.setHeaderParam('Authorization', `Basic ${Buffer.from(options.auth).toString('base64')}`);
    for (const [name, value] of Object.entries(options.headers ?? {})) context.setHeaderParam(name, String(value));

    const certificates = String([options.ca, options.cert]);
    if (this.#kept?.certificates !== certificates) {
      const dispatcher = dispatcherFor(this.createDispatcherOptions(this.getCurrentCluster(), options));
      this.#kept = { certificates, dispatcher };
    }
    context.setDispatcher(this.#kept.dispatcher);
  }
}

function dispatcherFor(options: DispatcherOptions): Dispatcher {
  if (options.type === 'none') return new Agent(CONNECTIONS);
  if (options.type === 'agent') return new Agent({ ...CONNECTIONS, connect: options.connect });
  return new ProxyAgent({ ...CONNECTIONS, uri: options.uri, requestTls: { ...options.requestTls, allowH2: false } });
}
