/** A request as one observer saw it. webRequest and DevTools give the same request unrelated ids. */
export interface Sighting {
  url: string;
  method: string;
  requestBody?: string;
  startedAt: number;
}

/** DevTools sees a request leave the page, and webRequest sees it reach the browser. Their clocks differ a little. */
const CLOCK_SLACK_MS = 10;
const MAX_LAG_MS = 2000;

function addressOf({ method, url }: Sighting): string {
  return `${method} ${url.replace(/#.*/s, '')}`;
}

/** DevTools' sighting of the logged request `wanted`. Requests that look alike are told apart by their order. */
export function sightingOf<Seen extends Sighting>(
  wanted: Sighting,
  logged: Sighting[],
  seen: Seen[],
): Seen | undefined {
  const isTwin = (other: Sighting): boolean => addressOf(other) === addressOf(wanted);
  const unpaired = logged.filter(isTwin);
  for (const sighting of seen.filter(isTwin)) {
    const inTime = unpaired.filter(({ startedAt }) => {
      const lag = startedAt - sighting.startedAt;
      return lag >= -CLOCK_SLACK_MS && lag <= MAX_LAG_MS;
    });
    const match = inTime.find(({ requestBody }) => requestBody === sighting.requestBody) ?? inTime[0];
    if (match === wanted) return sighting;
    if (match) unpaired.splice(unpaired.indexOf(match), 1);
  }
  return undefined;
}
