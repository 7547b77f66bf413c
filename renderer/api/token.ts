const KEY = 'repertoire.token';

/**
 * Moves the token out of the address bar, where it would be bookmarked or shared. Every tab of this server then has it,
 * and it is worthless once the server stops.
 */
export function takeToken(): void {
  const given = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!given) return;
  localStorage.setItem(KEY, given);
  history.replaceState(null, '', location.pathname);
}

export function currentToken(): string {
  takeToken();
  return localStorage.getItem(KEY) ?? '';
}
