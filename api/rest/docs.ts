import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import express, { Router } from 'express';

const ASSETS = dirname(createRequire(import.meta.url).resolve('swagger-ui-dist/package.json'));
const POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Remold API</title>
<link rel="stylesheet" href="/docs/swagger-ui.css">
<div id="docs"></div>
<script src="/docs/swagger-ui-bundle.js"></script>
<script src="/docs/start.js"></script>
</html>`;

const START = `SwaggerUIBundle({ url: '/openapi.json', dom_id: '#docs', validatorUrl: null });`;

/** The contract, for programs and for people. Nothing comes from a CDN. */
export function docsRouter(definition: object): Router {
  const assets = express.static(ASSETS, { maxAge: '1h' });
  return Router()
    .get('/openapi.json', (_request, response) => void response.json(definition))
    .get('/', (_request, response) => response.redirect('/docs'))
    .get('/docs', (_request, response) => void response.set('Content-Security-Policy', POLICY).type('html').send(PAGE))
    .get('/docs/start.js', (_request, response) => void response.type('js').send(START))
    .use('/docs', Router().get(['/swagger-ui.css', '/swagger-ui-bundle.js'], assets));
}
