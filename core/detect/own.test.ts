import t from 'tap';
import { detectType } from './index.ts';

const DOT = { name: 'dot', mime: 'text/vnd.graphviz', extensions: ['gv'], text: true };
const BLOB = { name: 'blob', mime: 'application/x-blob', extensions: [], magic: { bytes: '424C4F42', offset: 2 } };
const RAW = { name: 'raw', mime: 'image/x-raw', extensions: [], magic: { bytes: '49492a00', offset: 0 } };
const ANY = 'application/octet-stream';

const graph = Buffer.from('digraph { a -> b }\n');
const blob = Buffer.from('\x01\x02BLOB\0\x03\x04', 'latin1');
const tiff = Buffer.from('II*\0\x08\0\0\0\0\0\0\0\0\0', 'latin1');

for (const [what, bytes, declared, name, mime, matches = true] of [
  ['text is known by its declared type', graph, 'Text/Vnd.Graphviz; charset=utf-8', 'a.txt', DOT.mime],
  ['or by its ending, in any case', graph, ANY, 'A.GV', DOT.mime],
  ['in UTF-16 too', Buffer.from(`\uFEFF${String(graph)}`, 'utf16le'), ANY, 'a.dot', DOT.mime],
  ['also under another spelling of its type', graph, 'text/x-dot', 'a.dot', DOT.mime],
  ['declared as plain text, it stays so', graph, 'text/plain', 'a.dot', 'text/plain'],
  ['other text stays plain', graph, ANY, 'a.bin', 'text/plain'],
  ['an ending does not make bytes text', tiff, ANY, 'a.dot', 'image/tiff'],
  ['nor does a declaration', tiff, DOT.mime, 'a.dot', 'image/tiff', false],
  ['binary is known by its bytes alone', blob, ANY, 'a', BLOB.mime],
  ['and contradicts a false declaration', blob, 'image/png', 'a', BLOB.mime, false],
  ['without those bytes it is refused', graph, BLOB.mime, 'a.blob', 'text/plain', false],
  ['a built-in format with the same first bytes stays what it is', tiff, ANY, 'a.tif', 'image/tiff'],
  ['unless the name says otherwise', tiff, ANY, 'a.raw', RAW.mime],
  ['or the declaration', tiff, RAW.mime, 'a', RAW.mime],
]) {
  t.test(what, async (t) => {
    const source = { size: bytes.length, read: async (offset, length) => bytes.subarray(offset, offset + length) };
    t.same(await detectType(source, declared, name, [DOT, BLOB, RAW]), { mime, matches });
  });
}
