import type { Cdp, Method, Params, Result } from './cdp.ts';

/** An expression, or a function that is sent as source and so cannot use the variables round it. */
export type Script = string | ((...args: never[]) => unknown);

/** An attachment to one target, which enables no domain and emulates nothing by itself. */
export class Session {
  constructor(
    readonly cdp: Cdp,
    readonly targetId: string,
    readonly sessionId: string,
  ) {}

  static async attach(cdp: Cdp, targetId: string): Promise<Session> {
    const { sessionId } = await cdp.send('Target.attachToTarget', { targetId, flatten: true });
    return new Session(cdp, targetId, sessionId);
  }

  send<M extends Method>(method: M, params?: Params<M>): Promise<Result<M>> {
    return this.cdp.send(method, params, this.sessionId);
  }

  /** Awaits the script's value and returns it as JSON data. */
  async evaluate<T = unknown>(script: Script, ...args: unknown[]): Promise<T> {
    const values = args.map((arg) => JSON.stringify(arg) ?? 'undefined').join();
    // tsx wraps named functions in a helper, `__name`, that the target lacks.
    const expression = typeof script === 'string' ? script : `((__name) => (${script})(${values}))((fn) => fn)`;
    const { result, exceptionDetails } = await this.send('Runtime.evaluate', {
      expression,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }

  /** Succeeds also when the target has gone. */
  async detach(): Promise<void> {
    await this.cdp.send('Target.detachFromTarget', { sessionId: this.sessionId }).catch(() => {});
  }
}
