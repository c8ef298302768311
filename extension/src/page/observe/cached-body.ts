/** A response of this origin as the HTTP cache holds it. Nothing is sent, so a service worker rules it out. */
export async function cachedBody({ url, maxChars }: { url: string; maxChars: number }): Promise<string | undefined> {
  if (navigator.serviceWorker?.controller) return undefined;
  const response = await fetch(url, { cache: 'only-if-cached', mode: 'same-origin' }).catch(() => undefined);
  if (!response?.ok || response.redirected) return undefined;
  return (await response.blob()).slice(0, maxChars).text();
}
