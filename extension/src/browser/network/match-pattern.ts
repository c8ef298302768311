/** Chrome's match pattern for the origin of a web address. */
export function matchPatternOf(url: string): string | undefined {
  const address = URL.parse(url);
  if (!address?.protocol.startsWith('http')) return undefined;
  // A pattern with no port would match every port.
  return `${address.protocol}//${address.hostname}:${address.port || (address.protocol === 'https:' ? 443 : 80)}/*`;
}
