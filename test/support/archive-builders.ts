/** Archives written byte by byte, as no ordinary archiver would write these names and headers. */
import { crc32, deflateRawSync } from 'node:zlib';

/** Little-endian numbers, each as `[bytes, value]`. */
function numbers(...fields) {
  return Buffer.concat(
    fields.map(([bytes, value]) => {
      const field = Buffer.alloc(bytes);
      field.writeUIntLE(value, 0, bytes);
      return field;
    }),
  );
}

/** With no `mode`, an entry looks as if it came from Windows. `size` overrides the true size. */
export function buildZip(entries, comment = '') {
  const [locals, directory] = [[], []];
  let offset = 0;
  for (const { name, text = '', mode, size, note = '' } of entries) {
    const [path, data] = [Buffer.from(name), Buffer.from(text)];
    const packed = deflateRawSync(data);
    const sizes = numbers([4, crc32(data)], [4, packed.length], [4, size ?? data.length], [2, path.length], [2, 0]);
    const common = Buffer.concat([numbers([2, 20], [2, 0], [2, 8], [2, 0], [2, 0x5021]), sizes]);
    const place = numbers([2, note.length], [4, 0], [4, (mode ?? 0) * 65_536], [4, offset]);
    directory.push(
      Buffer.from('PK\x01\x02'),
      numbers([1, 20], [1, mode ? 3 : 0]),
      common,
      place,
      path,
      Buffer.from(note),
    );
    locals.push(Buffer.from('PK\x03\x04'), common, path, packed);
    offset += 30 + path.length + packed.length;
  }
  const central = Buffer.concat(directory);
  const counts = numbers(
    [2, entries.length],
    [2, entries.length],
    [4, central.length],
    [4, offset],
    [2, comment.length],
  );
  return Buffer.concat([...locals, central, Buffer.from('PK\x05\x06\0\0\0\0'), counts, Buffer.from(comment)]);
}

export function buildTar(entries) {
  const members = entries.map(({ name, text = '', type = '0', link = '', mode = 0o644, size }) => {
    const [header, data] = [Buffer.alloc(512), Buffer.from(text)];
    const octal = (offset, digits, value) => header.write(value.toString(8).padStart(digits, '0'), offset);
    Buffer.from(name).copy(header);
    octal(100, 7, mode);
    octal(124, 11, size ?? data.length);
    octal(136, 11, 1_500_000_000);
    header.write(`        ${type}${link}`, 148);
    header.write('ustar\x0000', 257);
    octal(
      148,
      7,
      header.reduce((sum, byte) => sum + byte),
    );
    return Buffer.concat([header, data], 512 + Math.ceil(data.length / 512) * 512);
  });
  return Buffer.concat([...members, Buffer.alloc(1024)]);
}

/** Files in the RAR 4 format, stored unless `packed` gives their data. `flags` go into the headers as they are. */
export function buildRar4(entries, flags = 0) {
  function block(type, blockFlags, body) {
    const header = Buffer.concat([numbers([1, type], [2, blockFlags], [2, 7 + body.length]), body]);
    return Buffer.concat([numbers([2, crc32(header) & 0xffff]), header]);
  }
  const files = entries.flatMap(({ name, text = '', flags = 0, packed }) => {
    const [path, data] = [Buffer.from(name), Buffer.from(text)];
    const sizes = numbers([4, (packed ?? data).length], [4, data.length], [1, 2], [4, crc32(data)], [4, 0x5021_0000]);
    const method = numbers([1, packed ? 29 : 20], [1, packed ? 0x33 : 0x30], [2, path.length], [4, 0x20]);
    return [block(0x74, 0x8000 | flags, Buffer.concat([sizes, method, path])), packed ?? data];
  });
  const end = block(0x7b, 0, Buffer.alloc(0));
  return Buffer.concat([Buffer.from('Rar!\x1a\x07\0'), block(0x73, flags, Buffer.alloc(6)), ...files, end]);
}

/** Stored files in the RAR 5 format. `extra` is one record of a header's extra area, without its length. */
export function buildRar5(entries) {
  const vint = (value) => (value < 128 ? [value] : [128 + (value % 128), ...vint(Math.floor(value / 128))]);
  function block(...body) {
    const header = Buffer.from([...vint(body.length), ...body]);
    return Buffer.concat([numbers([4, crc32(header)]), header]);
  }
  const files = entries.flatMap(({ name, text = '', size, extra }) => {
    const [path, data] = [Buffer.from(name), Buffer.from(text)];
    const area = extra ? [extra.length, ...extra] : [];
    const lead = [2, ...(extra ? [3, area.length] : [2]), ...vint(data.length), 4, ...vint(size ?? data.length)];
    return [
      block(...lead, ...vint(0o100_644), ...numbers([4, crc32(data)]), 0, 1, path.length, ...path, ...area),
      data,
    ];
  });
  return Buffer.concat([Buffer.from('Rar!\x1a\x07\x01\0'), block(1, 0, 0), ...files, block(5, 0, 0)]);
}
