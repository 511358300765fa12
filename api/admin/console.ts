/** Serves api/console as ES modules. They are stripped of types and JSX on the first visit, so nothing is built. */
import { hash } from 'node:crypto';
import { glob, readFile } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';
import { Router } from 'express';

const FOLDER = join(import.meta.dirname, '../console');

const LIBRARIES = {
  preact: import.meta.resolve('preact'),
  'preact/hooks': import.meta.resolve('preact/hooks'),
  'preact/jsx-runtime': import.meta.resolve('preact/jsx-runtime'),
};

/** Addresses are relative, so that the console also works under a proxy's path. */
const IMPORT_MAP = JSON.stringify({
  imports: Object.fromEntries(Object.keys(LIBRARIES).map((name) => [name, `./console/${name}.js`])),
});

const POLICY = [
  "default-src 'none'",
  `script-src 'self' 'sha256-${hash('sha256', IMPORT_MAP, 'base64')}'`,
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Remold</title>
<link rel="icon" href="console/logo.svg">
<link rel="stylesheet" href="console/styles/theme.css">
<link rel="stylesheet" href="console/styles/layout.css">
<link rel="stylesheet" href="console/styles/controls.css">
<link rel="stylesheet" href="console/styles/data.css">
<script type="importmap">${IMPORT_MAP}</script>
<script type="module" src="console/main.tsx"></script>
<body><noscript>The console needs JavaScript.</noscript></body>
</html>`;

interface Asset {
  type: string;
  text: string;
}

export function consoleRouter(): Router {
  const headers = { 'Content-Security-Policy': POLICY, 'Referrer-Policy': 'no-referrer', 'Cache-Control': 'no-cache' };
  let assets: Promise<Map<string, Asset>> | undefined;
  return Router()
    .get('/', (_request, response) => void response.set(headers).type('html').send(PAGE))
    .get(/^\/console\//, async (request, response, next) => {
      const asset = (await (assets ??= readAssets())).get(request.path.slice('/console/'.length));
      if (asset) response.set(headers).type(asset.type).send(asset.text);
      else next();
    });
}

async function readAssets(): Promise<Map<string, Asset>> {
  const assets = new Map<string, Asset>();
  for (const [name, url] of Object.entries(LIBRARIES)) {
    assets.set(`${name}.js`, { type: 'js', text: await readFile(new URL(url), 'utf8') });
  }
  for await (const path of glob('**/*.{tsx,css,svg,graphql}', { cwd: FOLDER })) {
    assets.set(path.replaceAll(sep, '/'), await toAsset(extname(path), await readFile(join(FOLDER, path), 'utf8')));
  }
  return assets;
}

async function toAsset(extension: string, text: string): Promise<Asset> {
  if (extension !== '.tsx') return { type: extension === '.graphql' ? 'text' : extension, text };
  const { transform } = await import('sucrase');
  const { code } = transform(text, {
    transforms: ['typescript', 'jsx'],
    jsxRuntime: 'automatic',
    jsxImportSource: 'preact',
    production: true,
    disableESTransforms: true,
  });
  return { type: 'js', text: code };
}
