const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)(_|$)/i;
const MIN_LENGTH = 8;

/** The keys that an agent was given. Its errors and its commands' output may repeat them, and the history must not. */
export class Secrets {
  private readonly values: string[];

  constructor(env: NodeJS.ProcessEnv) {
    this.values = Object.entries(env).flatMap(([name, value = '']) =>
      SECRET_NAME.test(name) && value.length >= MIN_LENGTH ? [value] : [],
    );
  }

  hide(text: string): string {
    return this.values.reduce((rest, value) => rest.replaceAll(value, '[hidden]'), text);
  }

  /** A copy of JSON data, with the keys hidden in each of its strings. */
  hideIn<T>(data: T): T {
    return JSON.parse(JSON.stringify(data), (_, value) => (typeof value === 'string' ? this.hide(value) : value));
  }
}
