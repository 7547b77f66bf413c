/** What the desktop shell knows of the system's network settings. */
export interface SystemNetwork {
  /** Answers as a PAC script does, such as `PROXY proxy.example:8080; DIRECT`. */
  resolveProxy?(url: string): Promise<string>;
}

/** The host's one HTTP client, which honours the user's proxy and certificates. */
export interface Http {
  /**
   * The standard `fetch`, except that it follows no redirect, which could carry a key to another address, and that only
   * the caller's signal limits the wait for an answer. If no answer comes, it rejects with an `Unreachable`.
   */
  fetch: typeof fetch;
  close(): Promise<void>;
}

export function createHttp(_env: NodeJS.ProcessEnv, _system: SystemNetwork): Http {
  let loading: Promise<Http> | undefined;
  const client = (): Promise<Http> => (loading ??= import('./client').then(({ createClient }) => createClient()));
  return {
    fetch: async (url, init) => (await client()).fetch(url, init),
    close: async () => (await loading)?.close(),
  };
}
