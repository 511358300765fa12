import t from 'tap';
import { useEngine } from '../../test/support/engine.ts';
import { CARD, cardAs, svg, SVG_CARD } from '../../test/support/image-inputs.ts';
import { framesOf, sketches } from '../../test/support/image-judges.ts';
import { startEngine } from './index.ts';

const { examine } = await useEngine(t, startEngine);
const XHTML = 'xmlns="http://www.w3.org/1999/xhtml"';
const quarter = (index, rest) =>
  `<rect x="${24 * (index % 2)}" y="${16 * (index >> 1)}" width="24" height="16" ${rest}/>`;
const embedded = (bytes, mime) =>
  `<image width="48" height="32" href="data:${mime};base64,${bytes.toString('base64')}"/>`;

async function look(input, more) {
  const { path, codes } = await examine(input, 'svg', 'png', more);
  return [...sketches(path), ...codes].join(' ');
}

/** The box around the pixels in which red outweighs green, as left, top, right and bottom. */
async function redInk(body) {
  const { path, codes } = await examine(svg(body, 'width="200" height="100"'), 'svg', 'png', {
    options: { background: 'white' },
  });
  const [{ data }] = framesOf(path);
  const places = Array.from({ length: 200 * 100 }, (_, at) => at).filter((at) => data[4 * at] - data[4 * at + 1] > 100);
  const [xs, ys] = [places.map((at) => at % 200), places.map((at) => Math.floor(at / 200))];
  const isBlack = data.some((value, at) => at % 4 === 0 && value < 100);
  return {
    left: Math.min(...xs),
    top: Math.min(...ys),
    right: Math.max(...xs),
    bottom: Math.max(...ys),
    isBlack,
    codes,
  };
}

t.test('CSS variables are inherited, overridden and fallen back from', async (t) => {
  const sheet = `<style>:root { --a: red; --b: var(--a); --loop: var(--loop) } g > .x { fill: var(--b) } #own { fill: blue }
    @media (prefers-color-scheme: dark) { :root { --a: black } } g.green { --b: lime }</style>`;
  const shapes = `<g>${quarter(0, 'class="x"')}${quarter(2, 'class="x" id="own"')}</g><g class="green">${quarter(1, 'fill="var(--b, var(--none))"')}</g>`;
  t.equal(await look(svg(sheet + shapes + quarter(3, 'style="fill: var(--loop, rgb(255, 255, 0))"'))), CARD);
});

t.test('each use of a shape gives it its own variables', async (t) => {
  const uses = ['red', 'lime', 'blue', 'yellow'].map(
    (colour, index) => `<use href="#s" x="${24 * (index % 2)}" y="${16 * (index >> 1)}" style="--c: ${colour}"/>`,
  );
  t.equal(
    await look(svg(`<symbol id="s">${quarter(0, 'style="fill: var(--c, black)"')}</symbol>${uses.join('')}`)),
    CARD,
  );
});

t.test('the rewrite keeps declared entities, and mends no truncated file', async (t) => {
  const input = `<!DOCTYPE svg [<!ENTITY r "red"> <!ENTITY b 'blue'>]>${svg(`<g style="--y: yellow"><![CDATA[ < ]]>${SVG_CARD.replace('red', '&r;').replace('blue', '&b;').replace('yellow', 'var(--y)')}</g>`)}`;
  t.equal(await look(Buffer.from(input)), CARD);
  await t.rejects(look(Buffer.from(input.slice(0, -10))), { code: 'invalid_input' });
});

t.test('an embedded picture of any source format is drawn, whatever it is declared as', async (t) => {
  for (const format of ['webp', 'gif', 'avif', 'tiff', 'bmp', 'ico', 'heic', 'png', 'jpg']) {
    t.equal(await look(svg(embedded(cardAs(format), format === 'webp' ? 'image/webp' : 'image/x-any'))), CARD, format);
  }
  t.equal(await look(svg(SVG_CARD + embedded(Buffer.from('junk'), 'image/png'))), `${CARD} content_omitted`);
  const twice = svg(embedded(cardAs('webp'), 'image/webp').repeat(2));
  await t.rejects(look(twice, { limits: { pixels: 2000 } }), { code: 'limit_exceeded' });
});

t.test('linked files are named, and hyperlinks are not', async (t) => {
  const linked = svg(`<style>@import url("theme.css");</style><image href="pictures/logo.png?key=secret"/>`);
  t.match((await examine(linked, 'svg', 'png')).warnings, [
    { code: 'links_not_fetched', message: /: logo.png and theme.css\./ },
  ]);
  t.equal(await look(svg(`<a href="page.html">${SVG_CARD}</a><!-- <image href="old.png"/> -->`)), CARD);
});

t.test("a label is drawn in its box, with the colour of the drawing's style sheet", async (t) => {
  const ink = await redInk(`<style>.label span { color: red }</style><g class="label" transform="translate(100,50)">
    <foreignObject width="80" height="24"><div ${XHTML} style="white-space: nowrap; line-height: 1.5; text-align: center">
    <span><p>A &amp; <b>B</b></p></span></div></foreignObject></g>`);
  t.ok(Math.abs((ink.left + ink.right) / 2 - 140) < 4 && ink.right - ink.left > 25, JSON.stringify(ink));
  t.ok(ink.top > 50 && ink.bottom < 74);
  t.match(ink, { isBlack: false, codes: { length: 0 } });
});

t.test('a label in a flex box is wrapped and centred, in place of its stand-in and the notice', async (t) => {
  const feature = 'requiredFeatures="http://www.w3.org/TR/SVG11/feature#Extensibility"';
  const flex =
    'display: flex; align-items: unsafe center; justify-content: unsafe center; width: 80px; height: 1px; padding-top: 50px; margin-left: 20px';
  const ink =
    await redInk(`<switch><foreignObject width="100%" height="100%" ${feature}><div ${XHTML} style="${flex}"><div style="font-size: 0">
    <div style="font-size: 12px; color: light-dark(rgb(255, 0, 0), #fff)">Knead the dough and let it rest</div></div></div></foreignObject>
    <text y="20">Knead...</text></switch><switch><g ${feature}/><text y="90">Text is not SVG</text></switch>`);
  t.ok(ink.left >= 15 && ink.right <= 105 && ink.bottom - ink.top > 20, JSON.stringify(ink));
  t.ok(Math.abs((ink.top + ink.bottom) / 2 - 50) < 4);
  t.match(ink, { isBlack: false, codes: { length: 0 } });
});

t.test('HTML that is more than words gets a warning, unless a picture stands in for it', async (t) => {
  const label = `<foreignObject width="48" height="32"><div ${XHTML}><img src="a.png"/></div></foreignObject>`;
  t.equal(await look(svg(SVG_CARD + label)), `${CARD} content_omitted`);
  t.equal(await look(svg(`<switch>${label}${embedded(cardAs('png'), 'image/png')}</switch>`)), CARD);
});
