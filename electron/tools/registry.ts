import { z } from 'zod';
import { Failure } from '#shared/failure';
import type { JsonObject } from '#shared/json';
import { LIMITS } from '#shared/limits';
import { TOOLS, type ToolName, toolDeclaration } from '#shared/tools/declarations';
import { type Builtin, defineTool, type ToolContext } from './builtin';
import { explainFileError } from './files/errors';
import { list, read, readWhole, sendFile } from './files/read';
import { glob, grep } from './files/search';
import { openWorkspace } from './files/workspace';
import { applyPatch, edit, move, write } from './files/write';
import { gitDiff, gitLog, gitShow, gitStatus } from './git/tools';
import { createLimiter } from './profile/enforce';
import type { Profile } from './profile/profile';
import type { PreparedCall, ToolScope } from './tool';
import { createTurns } from './turns';

export type Registry = (name: string, args: JsonObject, scope: ToolScope) => Promise<PreparedCall>;

const echo = defineTool('Give back the text.', { text: z.string() }, ({ text }) => ({
  run: async () => ({ value: text }),
}));

const describeTools = defineTool(
  'Describe the tools that this run may offer to a model.',
  { names: z.array(z.string()).optional() },
  ({ names }, { scope }) => ({
    async run() {
      const described = [...new Set(names ?? OFFERED)].flatMap((name) => {
        const tool = builtin(name);
        const ability = toolDeclaration(name)?.ability ?? null;
        if (ability && !scope.ceiling.includes(ability)) return [];
        return [{ name, description: tool.description, parameters: tool.parameters(), ability }];
      });
      return { value: described };
    },
  }),
);

const BUILTINS: Partial<Record<ToolName, Builtin>> = {
  echo,
  describe_tools: describeTools,
  read,
  read_text: readWhole,
  list,
  glob,
  grep,
  send_file: sendFile,
  git_status: gitStatus,
  git_log: gitLog,
  git_diff: gitDiff,
  git_show: gitShow,
  write,
  edit,
  apply_patch: applyPatch,
  move,
};

const OFFERED = Object.keys(BUILTINS).filter((name) => name !== 'describe_tools');

function builtin(name: string): Builtin {
  const tool = Object.hasOwn(TOOLS, name) ? BUILTINS[name as ToolName] : undefined;
  if (!tool)
    throw new Failure('unknown_tool', `There is no tool named "${name}". The tools are ${OFFERED.join(', ')}.`);
  return tool;
}

export function createRegistry(deps: Pick<ToolContext, 'home' | 'env' | 'sandbox' | 'python'>): Registry {
  const writes = createTurns(1);
  const limit = createLimiter();

  async function prepare(name: string, args: JsonObject, scope: ToolScope): Promise<PreparedCall> {
    const tool = builtin(name);
    const { ability, repeatable } = TOOLS[name as ToolName];
    const profile = scope.profile as Profile | null;
    const workspace = openWorkspace(scope.workdir, deps.home, profile);
    const maxBytes = Math.min(profile?.maxOutputBytes ?? Infinity, LIMITS.valueBytes);
    const plan = await tool.plan(args, { ...deps, scope, profile, workspace, maxBytes, writes });
    const run: typeof plan.run = (signal) => plan.run(signal).catch(explainFileError);
    return {
      need: ability ? { ability, ...plan.need } : undefined,
      repeatable,
      preview: plan.preview ?? (async () => ({ title: name, kind: 'text', text: JSON.stringify(args, null, 2) })),
      run: ({ signal }) =>
        profile && ability ? limit({ runId: scope.runId, profile, repeatable }, run, signal) : run(signal),
    };
  }

  return (name, args, scope) => prepare(name, args, scope).catch(explainFileError);
}
