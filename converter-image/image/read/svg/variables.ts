/** librsvg knows no CSS variables, and paints black what they colour. Each element gets their values in its own style. */
import { DomUtils } from 'htmlparser2';
import type { StyleOf } from './cascade.ts';
import {
  addressKeyOf,
  addressOf,
  type Drawing,
  type Element,
  elementsIn,
  escaped,
  isElement,
  lineageOf,
  unescaped,
  writeDrawing,
} from './tree.ts';
import { ConversionFailure } from '../../../engine.ts';

type Lookup = (name: string) => string | undefined;

/** Variables that each repeat another grow without end, and so do copies. */
const [MAX_VALUE_LENGTH, MAX_COPIED_LENGTH] = [10_000, 20e6];
/** A `var()` with no other inside it. Its fallback may hold functions, two deep. */
const REFERENCE = /var\(\s*(--[^\s,()]+)\s*(?:,((?:(?!var\()[^()]|\((?:(?!var\()[^()]|\([^()]*\))*\))*))?\)/;
/** Stands for a variable without a value, which is harmless in a fallback that is not used. */
const MISSING = '\0';

export function resolveVariables(drawing: Drawing, styleOf: StyleOf): void {
  copyUsedShapes(drawing, styleOf);
  for (const root of drawing.children.filter(isElement)) resolve(root, () => undefined, styleOf);
}

/** A shape takes the variables of each `use` that shows it, so a `use` with variables of its own needs its own copy. */
function copyUsedShapes(drawing: Drawing, styleOf: StyleOf): void {
  const named = DomUtils.findAll(({ attribs }) => 'id' in attribs, drawing.children);
  const shapes = new Map(named.map((shape) => [`#${shape.attribs.id}`, shape]));
  const setsVariables = (element: Element): boolean => styleOf(element).keys().some(isVariable);
  let copied = 0;
  for (const [index, use] of elementsIn(drawing, 'use').entries()) {
    const shape = shapes.get(addressOf(use));
    if (!shape || !lineageOf(use).slice(0, -1).some(setsVariables)) continue;
    copied += writeDrawing(shape).length;
    if (copied > MAX_COPIED_LENGTH)
      throw new ConversionFailure('limit_exceeded', 'The drawing repeats too many shapes.');
    const copy = shape.cloneNode(true);
    copy.attribs.id = `remold-copy-${index}`;
    use.attribs[addressKeyOf(use)] = `#${copy.attribs.id}`;
    DomUtils.appendChild(use, copy);
  }
}

function resolve(element: Element, inherited: Lookup, styleOf: StyleOf): void {
  const style = styleOf(element);
  const known = new Map<string, string | undefined>();
  const lookUp: Lookup = (name) => {
    const own = style.get(name);
    if (!own) return inherited(name);
    // While it is being found it has no value, which ends a circle.
    if (!known.has(name)) known.set(name, undefined).set(name, substitute(own.value, lookUp));
    return known.get(name);
  };
  const { attribs } = element;
  for (const [key, value] of Object.entries(attribs)) {
    if (key !== 'style' && value.includes('var(')) attribs[key] = escaped(substitute(unescaped(value), lookUp) ?? '');
  }
  for (const { property, value, important } of style.values()) {
    if (isVariable(property) || !value.includes('var(')) continue;
    const declaration = `${property}:${substitute(value, lookUp) ?? 'inherit'}${important ? '!important' : ''}`;
    attribs.style = `${attribs.style ?? ''};${escaped(declaration)}`;
  }
  for (const child of element.children.filter(isElement)) resolve(child, lookUp, styleOf);
}

function substitute(value: string, lookUp: Lookup): string | undefined {
  let text = value;
  while (text.length <= MAX_VALUE_LENGTH && REFERENCE.test(text)) {
    text = text.replace(REFERENCE, (_, name: string, fallback?: string) => lookUp(name) ?? fallback?.trim() ?? MISSING);
  }
  return text.length > MAX_VALUE_LENGTH || text.includes(MISSING) || text.includes('var(') ? undefined : text;
}

function isVariable(property: string): boolean {
  return property.startsWith('--');
}
