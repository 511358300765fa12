/** The placeholders in the command of an operator's class. Any other text in braces stays as it is. */
const PLACEHOLDER = /\{(input|output|source|target|options\.[^{}]*)\}/g;

export function placeholdersIn(command: string[]): string[] {
  return command.flatMap((argument) => [...argument.matchAll(PLACEHOLDER)].map(([, name = '']) => name));
}

/** Each argument stays one argument, and a value is never searched for placeholders itself. */
export function fillIn(command: string[], values: Map<string, string>): string[] {
  return command.map((argument) =>
    argument.replaceAll(PLACEHOLDER, (placeholder, name: string) => {
      const value = values.get(name);
      if (value === undefined) throw new Error(`The command's ${placeholder} has no value`);
      return value;
    }),
  );
}
