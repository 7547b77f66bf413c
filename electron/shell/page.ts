import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { net, protocol, session, type WebFrameMain } from 'electron';
import { CONTENT_SECURITY_POLICY } from '../content-policy';
import { isWithin } from '../paths';

const SCHEME = 'app';
const ORIGIN = `${SCHEME}://repertoire`;

export const PAGE_URL = `${ORIGIN}/index.html`;

/** Electron accepts this only before it is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

/** Serves the UI from its own origin, since a file: page could read any file and takes no response headers. */
export function servePage(ui: string): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const path = join(ui, decodeURIComponent(new URL(url).pathname));
    if (!isWithin(ui, path)) return new Response(null, { status: 404 });
    const file = await net.fetch(pathToFileURL(path).href);
    const headers = new Headers(file.headers);
    headers.set('Content-Security-Policy', CONTENT_SECURITY_POLICY);
    return new Response(file.body, { headers });
  });
  session.defaultSession.setPermissionRequestHandler((_contents, permission, decide) =>
    decide(permission === 'clipboard-sanitized-write'),
  );
}

export function isOwnPage(frame: WebFrameMain | null): boolean {
  return frame?.origin === ORIGIN && frame.parent === null;
}
