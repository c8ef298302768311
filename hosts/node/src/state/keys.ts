const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|(^|_)(PASS|PAT))(_|$)/i;

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name);

/** For a hub that an agent's command starts: it would hand that agent's keys to every later chat. Tabduct's own stay. */
export function withoutKeys(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => name.startsWith('TABDUCT_') || !isSecretName(name)));
}
