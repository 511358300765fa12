import t from 'tap';
import { insidesOf, picturesIn, textOf } from '../../test/support/document-judges.ts';
import { useEngine } from '../../test/support/engine.ts';
import { assetsOf, picture } from '../../test/support/linked-files.ts';
import { startEngine } from './index.ts';

const { examine } = await useEngine(t, startEngine);
const assets = await assetsOf(t, {
  'img/my logo.png': picture(21),
  'b.png': picture(22),
  'css/site.css': '@import "hide.css"; h1 { background: url(../b.png) }',
  'css/hide.css': Buffer.from('\ufeff.draft { display: none }', 'utf16le'),
  'app.js': 'document.title = "Ran"',
});
const convert = (text, source, target, more) => examine(Buffer.from(text), source, target, { assets, ...more });
const missing = ({ warnings }) =>
  warnings.filter(({ code }) => code === 'links_not_fetched').map(({ message }) => message.split('missing: ')[1]);

const PAGES = [
  ['md', '![Logo](./img/my%20logo.png) ![B](B.png?raw=true) ![Gone](gone.png)'],
  ['md', '![Logo](<img/my logo.png>) <img src="b.png" width="30"> ![Gone](gone.png)'],
  ['html', '<base href="img/"><p>Text<img src="my logo.png"><img srcset="../b.png 2x"><img src="gone.png" alt="Gone">'],
];

t.test('a picture that was supplied is in every output, and only the other is named', async (t) => {
  for (const [source, text] of PAGES) {
    for (const target of ['docx', 'odt', 'epub', 'html', 'pdf']) {
      const result = await convert(text, source, target);
      const named = target === 'html' ? [] : ['gone.png. Send them as assets.'];
      t.same([picturesIn(result.path), missing(result)], [2, named], `${text} to ${target}`);
    }
  }
});

t.test('a stylesheet takes effect, and an html output holds all that it needs', async (t) => {
  const page = '<link rel=stylesheet href=css/site.css><script src=app.js></script><h1>Title</h1><p class=draft>Draft';
  t.equal(textOf((await convert(page, 'html', 'txt')).path), 'Title');
  const docx = await convert(page, 'html', 'docx');
  t.same([textOf(docx.path), missing(docx)], ['Title', ['b.png. This output cannot show them.']]);
  const html = insidesOf((await convert(page, 'html', 'html')).path);
  t.match(html, /display: none.*url\("data:image\/png.*src="data:text\/javascript/s);
});

t.test('a link that could not be fetched is named with its cause, also where the output keeps it', async (t) => {
  const fetchLink = async () => ({ reason: 'The server answered 404.' });
  for (const target of ['docx', 'html']) {
    const result = await convert('![A](http://127.0.0.1/a%20b.png?token=1)', 'md', target, { fetchLink });
    t.same(missing(result), ['http://127.0.0.1/a%20b.png. The server answered 404.'], target);
  }
});
