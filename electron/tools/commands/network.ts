import { existsSync } from 'node:fs';
import { delimiter, isAbsolute } from 'node:path';
import { HOW_TO_DECLARE_NETWORK } from '#shared/abilities';
import { Failure } from '#shared/failure';
import { CERTIFICATE_VARIABLES, networkEnvironment } from '../../network/variables';
import type { ToolContext } from '../builtin';
import { realPath } from '../files/workspace';

/** How curl, Git, pip, npm, Go, Java and the C library say that there is no way out. */
const NO_WAY_OUT =
  /could(?: not|n't) resolve|unable to resolve host|name resolution|name or service not known|nodename nor servname|network is unreachable|UnknownHostException|dial (?:tcp|udp)|EAI_AGAIN|ENOTFOUND|ENETUNREACH|dns error/i;

/** How a connection to this machine fails: Linux has another `localhost` in the sandbox, and macOS forbids it. */
const NO_LOCALHOST =
  /connection refused|ECONNREFUSED|failed to connect|(?:bind|listen|connect|socket).{0,200}?(?:EPERM|operation not permitted)/is;

const UNDECLARED = `This run lacks the network ability, and no grant can add it. ${HOW_TO_DECLARE_NETWORK}`;

export const isNetworkGranted = ({ scope }: ToolContext): boolean =>
  scope.ceiling.includes('network') && scope.isGranted({ ability: 'network' });

/** A command that does not say gets the network when the run has been granted all of it. */
export function getsNetwork(asked: boolean | undefined, context: ToolContext): boolean {
  const { profile, scope } = context;
  if (scope.trial) return false;
  if (!asked) return asked ?? (!profile && isNetworkGranted(context));
  // A process cannot be held to a list of origins, so under a profile it has no network at all.
  if (profile) throw new Failure('profile_denied', underProfile(profile.profile));
  if (scope.ceiling.includes('network')) return true;
  throw new Failure('beyond_ceiling', `The command asks for the network. ${UNDECLARED}`);
}

const underProfile = (name: string): string => `Under the sandbox profile "${name}", commands have no network.`;

/** What to do about a command that had no network, if its output suggests that it wanted one. */
export function networkHint(output: string, context: ToolContext): string | undefined {
  const isLocal = NO_LOCALHOST.test(output);
  if (!isLocal && !NO_WAY_OUT.test(output)) return undefined;
  if (context.scope.trial) return 'In a trial, commands have no network.';
  if (context.profile) return underProfile(context.profile.profile);
  return `It had no network${isLocal ? ", and so none of this machine's ports" : ''}. ${howToGetNetwork(context)}`;
}

function howToGetNetwork(context: ToolContext): string {
  if (!context.scope.ceiling.includes('network')) return UNDECLARED;
  const orGrant = isNetworkGranted(context) ? '' : ', or start the run with --allow network';
  return `To ask for it, set the "network" argument to true${orGrant}.`;
}

/** The user's proxies and certificates. A variable is left out when none of its paths can be shown. */
export function networkSettings(
  env: NodeJS.ProcessEnv,
  mayShow: (path: string) => boolean,
): { variables: Record<string, string>; certificates: string[] } {
  const variables = networkEnvironment(env);
  const certificates = CERTIFICATE_VARIABLES.flatMap((name) => {
    const named = variables[name]?.split(delimiter) ?? [];
    const paths = named
      .filter((path) => isAbsolute(path) && existsSync(path) && mayShow(path))
      .map((path) => realPath(path));
    if (paths.length > 0) variables[name] = paths.join(delimiter);
    else delete variables[name];
    return paths;
  });
  return { variables, certificates };
}
