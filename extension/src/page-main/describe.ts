export interface DescribeLimits {
  maxChars: number;
  maxDepth: number;
  /** Whether the page's getters and `toJSON` may run. The console hook must set nothing off. */
  runsPageCode: boolean;
}

/**
 * JSON where JSON can hold the value, and a short notation where it cannot. The work is bounded by `maxChars`.
 * It is also sent to pages as source, so it refers to nothing outside itself.
 */
export function describe(root: unknown, { maxChars, maxDepth, runsPageCode }: DescribeLimits): string {
  const FULL = {};
  const ancestors = new Set<object>();
  let text = '';

  function write(part: string): void {
    text += part;
    if (text.length > maxChars) throw FULL;
  }

  function quoted(value: string): string {
    return JSON.stringify(value.slice(0, maxChars));
  }

  function list<Item>(open: string, items: Iterable<Item>, close: string, each: (item: Item) => void): void {
    let separator = '';
    write(open);
    for (const item of items) {
      write(separator);
      each(item);
      separator = ',';
    }
    write(close);
  }

  /** Never cut, since the start of a stored secret would not be recognized. */
  function ifShort(value: string | null): string {
    return value && value.length > 300 ? '…' : (value ?? '');
  }

  /** Never a field's value, which may be a secret. */
  function node(value: Node): string {
    if (!(value instanceof Element)) return `${value.nodeName} ${quoted(ifShort(value.nodeValue))}`;
    const attributes = ['id', 'class', 'name', 'type', 'href']
      .filter((name) => value.hasAttribute(name))
      .map((name) => ` ${name}=${quoted(ifShort(value.getAttribute(name)))}`);
    const isField = value.localName === 'textarea' || value.childElementCount > 0;
    const inner = isField ? '' : ifShort(value.textContent).trim();
    return `<${value.localName}${attributes.join('')}>${inner && `${inner}</${value.localName}>`}`;
  }

  function error(value: Error): string {
    const headline = `${value.name}: ${value.message}`;
    const stack = typeof value.stack === 'string' ? value.stack : '';
    return stack.includes(value.message) && stack ? stack : `${headline}${stack && `\n${stack}`}`;
  }

  function properties(value: object, depth: number): void {
    const maker = Object.getPrototypeOf(value)?.constructor?.name;
    list(`${!maker || maker === 'Object' ? '' : `${maker} `}{`, Object.keys(value), '}', (key) => {
      write(`${quoted(key)}:`);
      const property = Object.getOwnPropertyDescriptor(value, key);
      if (property?.get && !runsPageCode) write('[getter]');
      else visit(() => Reflect.get(value, key), depth);
    });
  }

  function object(value: object, depth: number): void {
    const item = (each: unknown): void => visit(() => each, depth);
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    if (value instanceof Error) write(depth > 1 ? `${value.name}(${quoted(value.message)})` : error(value));
    else if (value instanceof Node) write(node(value));
    else if (value instanceof Date || value instanceof URL) write(JSON.stringify(value));
    else if (value instanceof RegExp) write(String(value));
    else if (value instanceof ArrayBuffer) write(`ArrayBuffer(${value.byteLength})`);
    else if (value instanceof Blob) write(`${kind}(${value.size} bytes, ${quoted(value.type)})`);
    else if (kind === 'Window' || kind === 'Promise' || depth > maxDepth) write(`[${kind}]`);
    else if (Array.isArray(value)) list('[', Array.prototype.values.call(value), ']', item);
    else if (value instanceof Map) {
      list('Map {', value, '}', ([key, each]) => {
        item(key);
        write(' => ');
        item(each);
      });
    } else if (isList(value)) list(`${kind} [`, value, ']', item);
    else if (runsPageCode && 'toJSON' in value && typeof value.toJSON === 'function') item(value.toJSON());
    else properties(value, depth);
  }

  function isList(value: object): value is Iterable<unknown> {
    const kinds = [Set, NodeList, HTMLCollection, DOMTokenList, FileList, Headers, URLSearchParams];
    return Symbol.iterator in value && (ArrayBuffer.isView(value) || kinds.some((kind) => value instanceof kind));
  }

  function visit(read: () => unknown, depth: number): void {
    let value: unknown;
    try {
      value = read();
      if (typeof value === 'string') write(depth === 0 ? value.slice(0, maxChars + 1) : quoted(value));
      else if (typeof value === 'bigint') write(`${value}n`);
      else if (typeof value === 'function') write(`[Function${value.name && ` ${value.name}`}]`);
      else if (typeof value !== 'object' || value === null) write(String(value));
      else if (ancestors.has(value)) write('[Circular]');
      else {
        ancestors.add(value);
        try {
          object(value, depth + 1);
        } finally {
          ancestors.delete(value);
        }
      }
    } catch (thrown) {
      if (thrown === FULL) throw thrown;
      write('[unreadable]');
    }
  }

  try {
    visit(() => root, 0);
    return text;
  } catch {
    return `${text.slice(0, maxChars)}… (cut at ${maxChars} characters)`;
  }
}
