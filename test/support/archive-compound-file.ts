const NONE = 0xff_ff_ff_ff;
const SECTOR = 512;

/**
 * A Microsoft compound file with these names at its root, `nested` in a storage below it, and no content.
 * Its directory starts `gap` sectors in and runs backwards, so that it can only be read by following the table.
 */
export function buildCompoundFile(names, { nested = [], gap = 0 } = {}) {
  const all = ['Root Entry', 'ObjectPool', ...nested, ...names];
  const sectors = Math.ceil(all.length / 4);
  const tables = Math.ceil((gap + sectors) / 120) + 1;
  const file = Buffer.alloc((1 + tables + gap + sectors) * SECTOR);
  const sectorOf = (index) => tables + gap + sectors - 1 - index;
  file.write('d0cf11e0a1b11ae1', 'hex');
  file.writeUInt16LE(9, 30);
  file.writeUInt32LE(sectorOf(0), 48);
  for (let table = 0; table < tables; table++) file.writeUInt32LE(table, 76 + table * 4);
  for (let index = 0; index < sectors; index++) {
    file.writeUInt32LE(index + 1 < sectors ? sectorOf(index + 1) : NONE - 1, SECTOR + sectorOf(index) * 4);
  }
  const firstName = 2 + nested.length;
  all.forEach((name, id) => {
    const start = (sectorOf(Math.floor(id / 4)) + 1) * SECTOR + (id % 4) * 128;
    const isLast = id === 0 || id === firstName - 1 || id === all.length - 1;
    file.write(name, start, 'utf16le');
    file.writeUInt32LE(NONE, start + 68);
    file.writeUInt32LE(id === 1 ? firstName : isLast ? NONE : id + 1, start + 72);
    file.writeUInt32LE(id === 0 ? 1 : id === 1 && nested.length > 0 ? 2 : NONE, start + 76);
  });
  return file;
}
