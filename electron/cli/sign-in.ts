// Signing in from a terminal, for connections and MCP servers alike.

import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import type { OAuthSettings, SignInTarget } from '#shared/contract/oauth';
import { isFailure } from '#shared/failure';
import { DEFAULT_REDIRECT, targetNamed } from '#shared/sign-in-target';
import { addExamples } from './help';
import { interrupted, type Session } from './session';

export type OAuthFlags = {
  clientId?: string;
  clientSecret?: boolean;
  authorizationUrl?: string;
  tokenUrl?: string;
  scope?: string[];
  redirectUrl?: string;
};

export const addOAuthFlags = (command: Command): Command =>
  command
    .option('--client-id <id>', 'your own OAuth app, for a service that does not register apps by itself')
    .option('--client-secret', "read that app's secret from stdin or a hidden prompt")
    .option('--authorization-url <url>', 'the page where you agree, for a service that does not publish it')
    .option('--token-url <url>', 'where tokens come from, likewise')
    .option('--scope <scope>', 'a scope to ask for; repeat it for more', (scopes, earlier: string[] = []) => [
      ...earlier,
      ...scopes.split(' ').filter(Boolean),
    ])
    .option('--redirect-url <url>', `the app's redirect address (default: ${DEFAULT_REDIRECT}, on any free port)`);

/** Empty when no flag was given. The host checks them. */
export function oauthSettingsFrom(flags: OAuthFlags): OAuthSettings {
  const { clientId, authorizationUrl, tokenUrl, scope: scopes, redirectUrl } = flags;
  const all = { clientId, authorizationUrl, tokenUrl, scopes, redirectUrl };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}

/** Over SSH, or with no desktop, a browser would open where nobody sees it, or take over the terminal. */
function hasBrowser({ SSH_CONNECTION, DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME }: NodeJS.ProcessEnv): boolean {
  return !SSH_CONNECTION && (process.platform !== 'linux' || Boolean(DISPLAY || WAYLAND_DISPLAY || WSL_DISTRO_NAME));
}

const PASTE = 'If the browser is on another machine, it ends at a page that does not load. Paste that address here.';

/** Resolves once the person has signed in. All that it prints goes to stderr. */
export async function signIn(session: Session, target: SignInTarget, { browser = true } = {}): Promise<void> {
  const { oauth, system } = await session.host();
  const { url } = await oauth.begin(target);
  const ended = oauth.ended(target);
  void interrupted().then(() => oauth.cancel(target));
  session.progress(`Open this page to sign in:\n\n  ${url}\n\n${PASTE}\n`);
  // The address has been printed, so a browser that does not open is no failure.
  if (browser && hasBrowser(process.env)) system.openLink({ url }).catch(() => {});

  const lines = createInterface({ input: process.stdin, output: process.stderr, prompt: '' });
  lines.on('SIGINT', () => oauth.cancel(target));
  lines.on('line', (address) => {
    if (!address.trim()) return;
    // Any other failure ends the sign-in, and is reported as that.
    oauth.finish({ target, address }).catch((error) => {
      if (isFailure(error, 'invalid_input')) session.progress(`${error.message}\n`);
    });
  });
  await ended.finally(() => lines.close());
}

const EXAMPLES = { connection: 'crm', server: 'linear' };

/** Adds `login` and `logout` to the commands for connections, or to those for MCP servers. */
export function addSignInCommands(group: Command, session: Session, kind: keyof typeof EXAMPLES): void {
  const login = group
    .command(`login <${kind}>`)
    .description('sign in with a browser, on this machine or another')
    .option('--no-browser', 'only print the address of the page')
    .action(async (name: string, options: { browser: boolean }) => {
      await signIn(session, targetNamed(kind, name), options);
      session.reply({ json: { ok: true, name }, text: `Signed in to ${name}.` });
    });
  addExamples(login, `${group.name()} login ${EXAMPLES[kind]}`);

  const logout = group
    .command(`logout <${kind}>`)
    .description('delete its tokens, and ask the service to revoke them')
    .action(async (name: string) => {
      await (await session.host()).oauth.signOut(targetNamed(kind, name));
      session.reply({ json: { ok: true, name }, text: `Signed out of ${name}.` });
    });
  addExamples(logout, `${group.name()} logout ${EXAMPLES[kind]}`);
}
