/** Users' text as the content of an XML element, less the characters that XML cannot hold. */
export function asXmlText(text: string): string {
  return text
    .replaceAll(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, ' ')
    .replaceAll(/[&<>]/g, (sign) => `&#${sign.codePointAt(0)};`);
}
