/** Reads values.yaml as a tree. A block map is a group of values, and anything else is one value. */
import { isMap, isNode, type Pair, parseDocument, type Scalar, type YAMLMap } from 'yaml';

export interface Value {
  name: string;
  path: string;
  description: string;
  initial: unknown;
  /** Only a group has members. */
  members?: Value[];
}

export function readValues(text: string): Value[] {
  const { contents } = parseDocument(text);
  if (!isMap(contents)) throw new Error('values.yaml must hold a map.');
  return membersOf(contents, '');
}

function membersOf(group: YAMLMap, prefix: string): Value[] {
  return (group.items as Pair<Scalar<string>>[]).map(({ key, value }, index) => {
    // The parser hands the comment above a map's first key to the map.
    const comment = key.commentBefore ?? (index === 0 ? group.commentBefore : '') ?? '';
    const path = prefix + key.value;
    return {
      name: key.value,
      path,
      description: comment
        .replace(/^.*\n\n/s, '')
        .replaceAll(/\s+/g, ' ')
        .trim(),
      initial: isNode(value) ? value.toJSON() : value,
      members: isMap(value) && !value.flow ? membersOf(value, `${path}.`) : undefined,
    };
  });
}

/** The values of a group, at any depth. */
export function leavesOf(value: Value): Value[] {
  return value.members?.flatMap(leavesOf) ?? [value];
}
