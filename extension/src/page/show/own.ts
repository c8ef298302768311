interface Own {
  /** The one element that holds all that Tabduct draws in this document. No read enters or reports it. */
  host?: Element;
  /** Resolves when what has just been taken away no longer catches clicks. Real input waits for it. */
  cleared?: Promise<void>;
}

export const own: Own = {};
