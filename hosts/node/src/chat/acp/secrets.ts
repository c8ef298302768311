import { isSecretName } from '../../state/keys.ts';

const MIN_LENGTH = 8;
/** Hiding a password such as "postgres" would spoil every answer that has the word. */
const PLAIN_WORD = /^[a-z]{0,12}$/;
const LOGIN_IN_URL = /(?<=:\/\/)[^\s/:@]*:[^\s/@]+(?=@)/g;
const HIDDEN = '[hidden]';
/** So many of a key's first characters may show. Holding back fewer would delay the end of many a word. */
const LEAD = 3;

/** The keys that an agent was given. Its answers, errors and commands' output may repeat them, and the history must not. */
export class Secrets {
  private readonly values: string[];
  /** The end of the streamed text that has been let through. */
  private passed = '';

  constructor(env: NodeJS.ProcessEnv) {
    this.values = Object.entries(env)
      .flatMap(([name, value = '']) => [isSecretName(name) ? value : '', ...(value.match(LOGIN_IN_URL) ?? [])])
      .filter((value) => value.length >= MIN_LENGTH && !PLAIN_WORD.test(value))
      .sort((a, b) => b.length - a.length);
  }

  hide(text: string): string {
    return this.values.reduce((rest, value) => rest.replaceAll(value, HIDDEN), text);
  }

  /** A copy of JSON data, with the keys hidden in each of its strings. */
  hideIn<T>(data: T): T {
    return JSON.parse(JSON.stringify(data), (_, value) => (typeof value === 'string' ? this.hide(value) : value));
  }

  /** A model streams a key in pieces. `held` may be the start of one, and must come again with the text that follows. */
  hideInStream(piece: string): { safe: string; held: string } {
    let text = piece;
    for (const value of this.values) {
      const at = (this.passed + text).indexOf(value) - this.passed.length;
      if (at < 0 && at >= -this.passed.length) text = HIDDEN + text.slice(at + value.length);
    }
    text = this.hide(text);
    const begun = Math.max(0, ...this.values.map((value) => overlap(this.passed + text, value)));
    const safe = text.slice(0, Math.max(0, text.length - begun));
    this.passed = (this.passed + safe).slice(-LEAD);
    return { safe, held: text.slice(safe.length) };
  }
}

/** How many of the key's first characters end the text, if more than may show. */
function overlap(text: string, key: string): number {
  for (let length = key.length - 1; length > LEAD; length--) if (text.endsWith(key.slice(0, length))) return length;
  return 0;
}
