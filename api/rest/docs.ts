import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import express, { Router } from 'express';
import type { ObjectStore } from '../../core/object-store.ts';
import { contractPath, readContract, VERSIONS } from '../contract.ts';

const ASSETS = dirname(createRequire(import.meta.url).resolve('swagger-ui-dist/package.json'));

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Remold API</title>
<link rel="stylesheet" href="/docs/swagger-ui.css">
<div id="docs"></div>
<script src="/docs/swagger-ui-bundle.js"></script>
<script src="/docs/swagger-ui-standalone-preset.js"></script>
<script src="/docs/start.js"></script>
</html>`;

const NEWEST_FIRST = VERSIONS.toReversed().map((name) => ({ name, url: contractPath(name) }));
const START = `SwaggerUIBundle({
  urls: ${JSON.stringify(NEWEST_FIRST)},
  dom_id: '#docs',
  validatorUrl: null,
  // It would freeze the tab on an answer as long as that of /formats.
  syntaxHighlight: false,
  // The store hides this header from other origins, and without it no download is offered.
  responseInterceptor(response) {
    const disposition = new URL(response.url, location).searchParams.get('response-content-disposition');
    if (response.ok && disposition) response.headers['content-disposition'] = disposition;
    return response;
  },
  presets: [SwaggerUIBundle.presets.apis, SwaggerUIStandalonePreset],
  layout: 'StandaloneLayout',
});`;

/** The contracts, for programs and for people. Nothing comes from a CDN. */
export function docsRouter(store: ObjectStore): Router {
  const assets = express.static(ASSETS, { maxAge: '1h' });
  const router = Router();
  for (const version of VERSIONS) {
    const contract = readContract(version);
    router.get(contractPath(version), (_request, response) => void response.json(contract));
  }
  return router
    .get('/', (_request, response) => response.redirect('/docs'))
    .get('/docs', async (_request, response) => {
      response
        .set('Content-Security-Policy', await policyFor(store))
        .type('html')
        .send(PAGE);
    })
    .get('/docs/start.js', (_request, response) => void response.type('js').send(START))
    .use(
      '/docs',
      Router().get(['/swagger-ui.css', '/swagger-ui-bundle.js', '/swagger-ui-standalone-preset.js'], assets),
    );
}

/** A download is a redirect to the store, and the page shows what it fetched from a `blob:` address. */
async function policyFor(store: ObjectStore): Promise<string> {
  // Signing needs the store's credentials, and the page is of use without them.
  const address = await store.uploadAddress('client', { key: 'none', mime: 'text/plain', size: 0 }, 1).catch(() => '');
  return [
    "default-src 'self'",
    `connect-src 'self' ${URL.parse(address)?.origin ?? ''}`,
    "img-src 'self' data: blob:",
    "style-src 'self' 'unsafe-inline'",
    "frame-ancestors 'none'",
  ].join('; ');
}
