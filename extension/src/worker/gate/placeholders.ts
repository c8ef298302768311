import { ToolError } from '../../../../protocol/errors.ts';
import { PLACEHOLDER } from '../../saved/secrets.ts';

/** The arguments that reach a page or a server as they are. */
const PASSED_ON = ['url', 'code', 'args', 'value', 'values'];

/** Where it is not filled in, a placeholder would go out in the value's place, or overwrite the value that it masks. */
export function refuseStrayPlaceholders(args: object): void {
  const steps: { action?: string }[] = 'steps' in args && Array.isArray(args.steps) ? args.steps : [];
  const passedOn = [
    ...PASSED_ON.map((name) => Reflect.get(args, name)),
    ...steps
      .filter(({ action }) => action !== 'type' && action !== 'wait')
      .flatMap((step) => [...PASSED_ON, 'text'].map((name) => Reflect.get(step, name))),
  ];
  if (!PLACEHOLDER.test(JSON.stringify(passedOn))) return;
  const cause = 'A stored secret is filled in only when it is typed into a secret field.';
  throw new ToolError('NOT_ALLOWED', cause, 'Use type there, or click the link that holds it.', 'not_started');
}
