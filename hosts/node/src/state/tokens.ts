import { randomBytes, timingSafeEqual } from 'node:crypto';
import { join } from 'node:path';
import { isRecord } from '../../../../protocol/wire/json.ts';
import type { ChatToken } from './chat-messages.ts';
import { ensureHome } from './home.ts';
import { withLock } from './lock.ts';
import { Problem } from './problem.ts';
import { StateFile } from './state-file.ts';

export const DEFAULT_AGENT = 'default';
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]{0,63}$/u;

export interface Token {
  /** Random, so a token that takes a revoked one's name never inherits its grants. */
  id: string;
  name: string;
  secret: string;
  /** Milliseconds since the epoch. */
  created: number;
  /** Set on a chat's token, which is in no file. */
  chat?: ChatToken;
}

const isToken = (value: unknown): value is Token =>
  isRecord(value) &&
  [value.id, value.name, value.secret].every((text) => typeof text === 'string' && text !== '') &&
  typeof value.created === 'number';
const isTokenList = (value: unknown): value is Token[] => Array.isArray(value) && value.every(isToken);
export const newSecret = (): string => `tabduct_${randomBytes(32).toString('base64url')}`;
const mint = (name: string): Token => ({
  id: randomBytes(12).toString('hex'),
  name,
  secret: newSecret(),
  created: Date.now(),
});
const named = (tokens: Token[], name: string): Token | undefined =>
  tokens.find((token) => token.name.toLowerCase() === name.toLowerCase());

/** The bearer tokens. Every use reads the file, so a change by any process takes effect at once. */
export class Tokens {
  private readonly file: StateFile<Token[]>;

  constructor(private readonly home: string) {
    this.file = new StateFile(join(home, 'tokens.json'), 1, isTokenList);
  }

  /** Creates the default token on first use. */
  async list(): Promise<Token[]> {
    const tokens = this.file.read();
    return tokens && named(tokens, DEFAULT_AGENT) ? tokens : this.change((all) => all);
  }

  async get(name = DEFAULT_AGENT): Promise<Token> {
    return existing(await this.list(), name);
  }

  create(name: string): Promise<Token> {
    return this.change((tokens) => {
      if (!named(tokens, name)) return add(tokens, name);
      throw new Problem(`A token named "${name}" exists.`, 'Choose another name, or rotate or revoke that token.');
    });
  }

  /** The token of that name, created if there is none. */
  ensure(name: string): Promise<Token> {
    return this.change((tokens) => named(tokens, name) ?? add(tokens, name));
  }

  /** A new secret for the same agent, which keeps its shares. */
  rotate(name = DEFAULT_AGENT): Promise<Token> {
    return this.change((tokens) => Object.assign(existing(tokens, name), { secret: newSecret() }));
  }

  revoke(name: string): Promise<void> {
    return this.change((tokens) => {
      const token = existing(tokens, name);
      if (token.name === DEFAULT_AGENT) {
        throw new Problem('The default token cannot be revoked.', 'Run `tabduct token rotate` to replace it.');
      }
      tokens.splice(tokens.indexOf(token), 1);
    });
  }

  private change<T>(edit: (tokens: Token[]) => T): Promise<T> {
    ensureHome(this.home);
    return withLock(join(this.home, 'tokens.lock'), () => {
      const tokens = this.file.read() ?? [];
      if (!named(tokens, DEFAULT_AGENT)) tokens.unshift(mint(DEFAULT_AGENT));
      const result = edit(tokens);
      this.file.write(tokens);
      return result;
    });
  }
}

/** Compares in constant time. */
export function findBySecret<T extends { secret: string }>(tokens: T[], secret: string): T | undefined {
  const given = Buffer.from(secret);
  return tokens.find((token) => {
    const known = Buffer.from(token.secret);
    return known.length === given.length && timingSafeEqual(known, given);
  });
}

function add(tokens: Token[], name: string): Token {
  if (!NAME.test(name)) {
    throw new Problem(
      `${JSON.stringify(name.slice(0, 80))} cannot be a token's name.`,
      'Use up to 64 letters, digits, spaces, dots, hyphens and underscores, starting with a letter or digit.',
    );
  }
  const token = mint(name);
  tokens.push(token);
  return token;
}

function existing(tokens: Token[], name: string): Token {
  const token = named(tokens, name);
  if (token) return token;
  throw new Problem(`There is no token named ${JSON.stringify(name)}.`, 'Run `tabduct token list` to see the names.');
}
