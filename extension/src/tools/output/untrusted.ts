import { quote as quoteAsItIs } from '../../../../protocol/untrusted.ts';
import { hideSecrets } from '../../saved/echoes.ts';

export { untrusted } from '../../../../protocol/untrusted.ts';

/** A stored secret is hidden first, since the start of one that was cut short would not be known again. */
export const quote = (text: string, maxLength?: number): string => quoteAsItIs(hideSecrets(text), maxLength);
