/** A sign that a tab may be downloading `url`. Chrome lists a download with its path and without its tab. */
export interface Claim {
  tabId: number;
  url: string;
  /** The download must have started between these times, in milliseconds since the epoch. */
  from: number;
  until: number;
}

export interface Started {
  id: number;
  url: string;
  at: number;
}

/** Either half of a pair may reach the worker first, and waits this long for the other. */
const PATIENCE_MS = 10_000;
/** A data: URL can be as long as its file. */
const COMPARED_CHARS = 2000;

function shorten<T extends { url: string }>(half: T): T {
  return { ...half, url: half.url.slice(0, COMPARED_CHARS).replace(/#.*/s, '') };
}

function fits(claim: Claim, download: Started): boolean {
  return claim.url === download.url && claim.from <= download.at && download.at <= claim.until;
}

/** Pairs each download with at most one claim, oldest first. A download that no tab claims belongs to none. */
export class Claims {
  #claims: Claim[] = [];
  #downloads: Started[] = [];

  constructor(private readonly paired: (claim: Claim, download: Started) => void) {}

  claim(claim: Claim, now: number): void {
    this.#claims.push(shorten(claim));
    this.#pair(now);
  }

  started(download: Started, now: number): void {
    this.#downloads.push(shorten(download));
    this.#pair(now);
  }

  /** The address became a document after all. With no address, the tab's claims are all withdrawn. */
  withdraw(tabId: number, url?: string): void {
    const withdrawn = url && shorten({ url }).url;
    this.#claims = this.#claims.filter((claim) => claim.tabId !== tabId || (url && claim.url !== withdrawn));
  }

  #pair(now: number): void {
    this.#claims = this.#claims.filter((claim) => now < claim.until + PATIENCE_MS);
    this.#downloads = this.#downloads.filter((download) => {
      const claim = this.#claims.find((each) => fits(each, download));
      if (!claim) return now < download.at + PATIENCE_MS;
      this.#claims.splice(this.#claims.indexOf(claim), 1);
      this.paired(claim, download);
      return false;
    });
  }
}
