interface Wanted {
  url: string;
  /** Its Date header, which tells it from a later response that replaced it. */
  date: string;
  maxBytes: number;
}

/** A response of this origin as the HTTP cache holds it. Nothing is sent, so a service worker rules it out. */
export async function cachedBody({
  url,
  date,
  maxBytes,
}: Wanted): Promise<{ text: string; whole: boolean } | undefined> {
  if (navigator.serviceWorker?.controller) return undefined;
  const response = await fetch(url, { cache: 'only-if-cached', mode: 'same-origin' }).catch(() => undefined);
  if (!response?.ok || response.redirected || (response.headers.get('date') ?? '') !== date) return undefined;
  const blob = await response.blob();
  return { text: await blob.slice(0, maxBytes).text(), whole: blob.size <= maxBytes };
}
