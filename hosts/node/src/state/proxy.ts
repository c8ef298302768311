/** Makes `fetch` honour HTTPS_PROXY, HTTP_PROXY and NO_PROXY, as Node 20 does not. Loopback is always direct. */
export async function useProxy(env: NodeJS.ProcessEnv): Promise<void> {
  const httpProxy = env.http_proxy || env.HTTP_PROXY;
  const httpsProxy = env.https_proxy || env.HTTPS_PROXY;
  if (!httpProxy && !httpsProxy) return;
  const { EnvHttpProxyAgent, setGlobalDispatcher } = await import('undici');
  const listed = env.no_proxy || env.NO_PROXY || '';
  const noProxy = listed === '*' ? listed : `localhost,127.0.0.1,[::1],${listed}`;
  setGlobalDispatcher(new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy }));
}
