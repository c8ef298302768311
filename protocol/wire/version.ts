import { WireCode, WireError } from './errors.ts';

/** Throws unless the two protocol versions are equal, and names the side to update. */
export function checkVersion(extension: number, host: number): void {
  if (extension === host) return;
  throw new WireError(
    WireCode.versionMismatch,
    `The extension speaks protocol ${extension} and the host speaks protocol ${host}.`,
    extension < host
      ? 'Update the extension, and reload it on the extensions page.'
      : 'Update the host, and run `tabduct register` again.',
  );
}
