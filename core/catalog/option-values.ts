import type { Option, ParamValue } from './types.ts';

const NUMERALS = { integer: /^-?\d{1,15}$/, number: /^-?(\d{1,15}(\.\d{0,17})?|\.\d{1,17})$/ };
const BOOLEANS = new Map([
  ['true', true],
  ['false', false],
  ['1', true],
  ['0', false],
]);

/** The typed value of an option as a client sent it, or nothing if the option does not allow it. */
export function parseValue(option: Option, sent: ParamValue): ParamValue | undefined {
  const text = String(sent);
  switch (option.type) {
    case 'integer':
    case 'number': {
      const value = Number(text);
      return NUMERALS[option.type].test(text) && value >= option.min && value <= option.max ? value : undefined;
    }
    case 'enum':
      return option.values.includes(text) ? text : undefined;
    case 'boolean':
      return BOOLEANS.get(text.toLowerCase());
    case 'string':
      return option.accepts(text) ? text : undefined;
  }
}

/** What an option allows, to end a sentence that starts "it must be". */
export function describeAllowed(option: Option): string {
  switch (option.type) {
    case 'integer':
      return `a whole number from ${option.min} to ${option.max}`;
    case 'number':
      return `a number from ${option.min} to ${option.max}`;
    case 'enum':
      return `one of ${option.values.join(', ')}`;
    case 'boolean':
      return 'true or false';
    case 'string':
      return option.expects;
  }
}
