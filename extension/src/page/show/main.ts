import { kit } from './borrowed.ts';
import { showMethods } from './methods.ts';

// A new Port injects this script again, and the first copy holds what is drawn.
if (!('mark' in kit.methods)) Object.assign(kit.methods, showMethods);
