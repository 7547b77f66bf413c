import pLimit from 'p-limit';
import { type JsonObject, stringifyJson } from '#shared/json';
import { LIMITS } from '#shared/limits';
import { MCP_PREFIX, TOOLS, toolDeclaration } from '#shared/tools/declarations';
import type { Plan, ToolContext } from './builtin';
import { builtin } from './builtins';
import { explainFileError } from './files/errors';
import { splitMcpName } from './mcp/names';
import { planMcpCall } from './mcp/tools';
import { createProfileQueue, runWithin } from './profile/enforce';
import { profileOf, workspaceOf } from './profile/of-run';
import type { PreparedCall, Release, ToolScope } from './tool';

export type Registry = (name: string, args: JsonObject, scope: ToolScope) => Promise<PreparedCall>;

type Services = Pick<
  ToolContext,
  'home' | 'env' | 'http' | 'sandbox' | 'python' | 'mcp' | 'connections' | 'searchConnections' | 'secrets'
>;

export function createRegistry(services: Services): Registry {
  const shared = { ...services, writes: pLimit(1), privateOrigins: new Set<string>() };
  const profileTurn = createProfileQueue();

  async function prepare(name: string, args: JsonObject, scope: ToolScope): Promise<PreparedCall> {
    const profile = profileOf(scope);
    const workspace = workspaceOf(scope, services.home);
    const maxBytes = Math.min(profile?.maxOutputBytes ?? Infinity, LIMITS.valueBytes);
    const context = { ...shared, scope, profile, workspace, maxBytes };
    const plan = await (name.startsWith(MCP_PREFIX)
      ? planMcpCall(splitMcpName(name), args, context)
      : builtin(name).plan(args, context));

    const declared = toolDeclaration(name) ?? TOOLS.mcp_call;
    const { ability } = declared;
    const repeatable = plan.repeatable ?? declared.repeatable;
    const run: Plan['run'] = (signal) => plan.run(signal).catch(explainFileError);
    const bound = ability ? profile : null;
    let reserved: Promise<Release> | undefined;

    async function waitForRoom(signal: AbortSignal): Promise<Release> {
      const leaveProfile = bound && (await profileTurn(scope.runId, bound, signal));
      const leaveMachine = await plan.reserve?.(signal).catch((error) => {
        leaveProfile?.();
        throw error;
      });
      return () => {
        leaveMachine?.();
        leaveProfile?.();
      };
    }

    const reserve = (signal: AbortSignal): Promise<Release> => (reserved ??= waitForRoom(signal));
    return {
      need: ability && plan.need !== null ? { ability, ...plan.need } : undefined,
      repeatable,
      touches: plan.touches,
      preview: plan.preview ?? (async () => ({ title: name, kind: 'text', text: stringifyJson(args, 2) })),
      reserve: bound || plan.reserve ? reserve : undefined,
      async run({ signal }) {
        const release = await reserve(signal);
        const running = bound && !plan.limitsItself ? runWithin(bound, { run, repeatable }, signal) : run(signal);
        return running.finally(release);
      },
    };
  }

  return (name, args, scope) => prepare(name, args, scope).catch(explainFileError);
}
