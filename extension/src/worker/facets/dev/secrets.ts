import { ToolError } from '../../../../../protocol/errors.ts';
import { originOf } from '../../../consent/origins.ts';
import type { StepFacts } from '../../../consent/step.ts';
import { isForOrigin, named, PLACEHOLDER, placeholderOf } from '../../../saved/secrets.ts';
import type { Page } from '../../handles.ts';
import { secrets } from '../../saved/stores.ts';

function refusal(cause: string, next: string): ToolError {
  return new ToolError('NOT_ALLOWED', cause, next, 'not_started');
}

/** The value of the secret that a `type` step names, if it names one. Throws unless it may go there. */
export async function fillSecrets(page: Page, { action, text = '', control }: StepFacts): Promise<string | undefined> {
  const [placeholder, name = ''] = (action === 'type' && PLACEHOLDER.exec(text)) || [];
  if (!placeholder) return undefined;
  // Other text could push a part of the value out of the field, and the rest would not be masked.
  if (placeholder !== text.trim())
    throw refusal('A stored secret is typed by itself.', 'Give its placeholder as the whole text.');
  if (!control?.secret) {
    const cause =
      'A stored secret goes only into a secret field: a password, a one-time code, a card number or its code.';
    throw refusal(cause, 'Target such a field, or use handoff.');
  }
  // A sandboxed document has no origin, whatever its address, and a blank one has that of its writer.
  const origin = await page.ask('ownOrigin', null);
  const isOwn = page.url.startsWith('about:') || originOf(page.url) === originOf(origin);
  const usable = secrets.items.filter((secret) => isOwn && isForOrigin(secret, origin));
  const secret = named(usable, name);
  if (secret) return secret.value;
  // The same words whether or not another site has a secret of that name.
  const here = usable.map((each) => placeholderOf(each.name)).join(', ') || 'none';
  const cause = `No secret ${JSON.stringify(name)} is stored for this field's origin, ${origin}. Those that are: ${here}.`;
  throw refusal(cause, "Ask the user to add it in Tabduct's Settings, or use handoff.");
}
