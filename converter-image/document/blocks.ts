/** The structure that is found in a PDF, in slides or in sheets, and its Markdown. */

/** Text is plain, or a list of plain pieces of which some are links. A line break in it is kept. */
export type Text = string | { text: string; link?: string }[];

export type Block =
  | { kind: 'heading'; level: number; text: Text }
  | { kind: 'paragraph'; text: Text }
  /** `depth` is greater for an item inside another. One without a number has a bullet. */
  | { kind: 'item'; depth: number; number?: number; text: Text }
  /** The rows of one table have as many cells each. */
  | { kind: 'row'; isFirst: boolean; cells: Text[] }
  | { kind: 'code'; lines: string[] }
  | { kind: 'picture'; address: string };

/** An underscore inside a word, a lone `<` and a lone `&` mean nothing in Markdown, and stay easy to read. */
const MARKUP = /[\\`*[\]$~|]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|<(?=\S)|&(?=#?\w+;)|:(?=[a-z_]+:)/gu;
const BLOCK_START = /^(?:\d+(?=[.)](?:\s|$))|(?=[#>]|[-+](?:\s|$)|[-=: ]+$))/gm;
const SAFE_LINK = /^(https?|mailto|ftp):/i;

export async function* toMarkdown(blocks: AsyncIterable<Block> | Iterable<Block>): AsyncGenerator<string> {
  let previous: Block | undefined;
  /** The items that are open, from the outermost. */
  let parents: { depth: number; indent: number }[] = [];
  for await (const block of blocks) {
    const continues = block.kind === 'row' ? !block.isFirst : block.kind === 'item' && continuesList(previous, block);
    if (previous && !continues) yield '\n';
    previous = block;
    parents = block.kind === 'item' ? parents.filter(({ depth }) => depth < block.depth) : [];
    if (block.kind !== 'item') {
      yield `${markdownOf(block)}\n`;
      continue;
    }
    const marker = ' '.repeat(parents.at(-1)?.indent ?? 0) + (block.number === undefined ? '- ' : `${block.number}. `);
    parents.push({ depth: block.depth, indent: marker.length });
    yield `${marker}${linesOf(block.text).replaceAll('\n', `\n${' '.repeat(marker.length)}`)}\n`;
  }
}

/** Only a list that counts from 1 may begin right under a line of text. */
function continuesList(previous: Block | undefined, { depth, number = 1 }: Block & { kind: 'item' }): boolean {
  return previous?.kind === 'item' && (number === 1 || depth <= previous.depth);
}

function markdownOf(block: Exclude<Block, { kind: 'item' }>): string {
  switch (block.kind) {
    case 'heading':
      return `${'#'.repeat(block.level)} ${inline(block.text)
        .replaceAll('\n', ' ')
        .replace(/(?<!\S)#+$/, '\\$&')}`;
    case 'paragraph':
      return linesOf(block.text);
    case 'row': {
      const row = `| ${block.cells.map((cell) => inline(cell).replaceAll('\n', '<br>')).join(' | ')} |`;
      return block.isFirst ? `${row}\n${'| --- '.repeat(block.cells.length)}|` : row;
    }
    case 'code': {
      const longest = Math.max(2, ...(block.lines.join().match(/`+/g) ?? []).map(({ length }) => length));
      return ['`'.repeat(longest + 1), ...block.lines, '`'.repeat(longest + 1)].join('\n');
    }
    case 'picture':
      return `![](${block.address})`;
  }
}

function linesOf(text: Text): string {
  return inline(text).replaceAll(BLOCK_START, '$&\\').replaceAll('\n', '\\\n');
}

function inline(text: Text): string {
  const pieces = (typeof text === 'string' ? [{ text }] : text).map(({ text, link }) => {
    const escaped = text.replaceAll(MARKUP, '\\$&');
    return link && SAFE_LINK.test(link) ? `[${escaped}](${link.replaceAll(/[\s()<>\\|]/g, percentEncoded)})` : escaped;
  });
  // A link behind an exclamation mark would be a picture. Every other bracket is escaped.
  const joined = pieces.join('').replaceAll('![', '\\![');
  return joined.replaceAll(/\s*\n\s*/g, '\n').trim();
}

function percentEncoded(letter: string): string {
  return Buffer.from(letter).toString('hex').toUpperCase().replaceAll(/../g, '%$&');
}
