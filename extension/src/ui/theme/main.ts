import { applyTheme } from './choice.ts';

// Every screen waits for this script before it has a body, so none is ever drawn in the wrong theme.
applyTheme();
addEventListener('storage', applyTheme);
