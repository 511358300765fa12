export function examples(...commands: string[]): string {
  return ['', 'Examples:', ...commands.map((command) => `  remold ${command}`)].join('\n');
}
