// One browser for both. Stored secrets and presets outlast a test, so they come last.

import './tools.ts';
import './saved.ts';
