// Everything that can be found wrong with an eval before it spends anything.
import { EVAL_LIMITS, type EvalColumn, type EvalRequest } from '#shared/contract/evals';
import { Failure, isFailure } from '#shared/failure';
import type { ModelChoice } from '#shared/formats/format';
import { checkInput, type LoadedProgram, loadClosure, type Programs } from '#shared/formats/loaded';
import { isJsonObject, type Json } from '#shared/json';
import { existingFolder, realFolder } from '../base/paths';
import type { Catalog, PinnedProgram } from '../catalog';
import type { Files } from '../files';
import { admitFiles } from '../files/admission';
import type { NamedFiles } from '../files/paths';
import type { Models } from '../models';
import { namingFor } from '../runs/admission';
import type { Database } from '../store/database';
import type { Tools } from '../tools';
import { gatherCases } from './cases';
import type { GivenCase } from './cases/case';
import { columnsOf } from './columns';

export type PlanDeps = {
  db: Database;
  catalog: Catalog;
  files: Files;
  models: Models;
  programs: Programs;
  tools: Tools;
};

export interface Plan {
  /** With its folder as a real path, and its judge named. */
  request: EvalRequest;
  pinned: PinnedProgram[];
  /** Program by program, and within a program model by model. */
  columns: EvalColumn[];
  /** `inputs` has one for each program: the input as that takes it, or why it does not. */
  cases: (GivenCase & { inputs: (NamedFiles | Failure)[] })[];
}

export async function planEval(deps: PlanDeps, request: EvalRequest, pin: Catalog['inspect']): Promise<Plan> {
  const { models = [] } = request;
  const width = request.programs.length * Math.max(models.length, 1);
  if (width > EVAL_LIMITS.columns) {
    const limit = `more than the limit of ${EVAL_LIMITS.columns}`;
    throw new Failure('too_large', `These programs and models make ${width} columns, ${limit}. Compare fewer at once.`);
  }
  const workdir = request.workdir === undefined ? undefined : realFolder(request.workdir);
  const given = await gatherCases(deps.db, request);
  const asked = [];
  for (const program of request.programs) asked.push({ program, ...(await pin(program)) });
  // A past run may answer every call to a service that is not set up here.
  if (!('runs' in request.cases)) for (const each of asked) deps.catalog.requireSetUp(each.snapshot.name, each);
  await requireModels(deps, request, asked);
  const isJudged = given.some(({ checks }) => checks.some(({ kind }) => kind === 'judge'));
  const judge = isJudged ? await judgeOf(deps.models, request) : undefined;

  const loaded = await Promise.all(asked.map(({ snapshot }) => deps.programs.load(snapshot)));
  const usesFolder = asked.some(({ abilities }) =>
    abilities.some((each) => ['read', 'write', 'command'].includes(each)),
  );
  const cases = [];
  for (const each of given) {
    const inputs = await inputsOf(deps, loaded, each);
    cases.push({ ...each, inputs, workdir: workdir ?? ownFolder(each, usesFolder) });
  }
  return { request: { ...request, workdir, judge }, pinned: asked, columns: columnsOf(asked, models), cases };
}

function ownFolder({ workdir, place }: GivenCase, isNeeded: boolean): string | undefined {
  const folder = workdir && existingFolder(workdir);
  if (folder || !workdir || !isNeeded) return folder;
  throw new Failure('bad_workdir', `${place} worked in ${workdir}, which is not here. Choose a working folder.`);
}

async function requireConnected(models: Models, names: string[]): Promise<string> {
  if (names.some((name) => name.trim() === '')) throw new Failure('invalid_model', 'A model is named provider/name.');
  const readiness = await models.readiness({ named: names.map((name) => ({ name })) });
  if (readiness.state === 'ready') return readiness.defaultModel;
  throw new Failure('no_provider', readiness.message.replace(/^This program asks/, 'The eval asks'));
}

async function judgeOf(models: Models, { judge }: EvalRequest): Promise<string> {
  const usual = await requireConnected(models, judge === undefined ? [] : [judge]);
  return judge ?? usual;
}

async function requireModels(
  { models, programs }: PlanDeps,
  request: EvalRequest,
  pinned: PinnedProgram[],
): Promise<void> {
  if (request.models?.length) return void (await requireConnected(models, request.models));
  if (request.useDefaultModel) return;
  for (const { snapshot, abilities } of pinned) {
    if (!abilities.includes('model')) continue;
    const named: ModelChoice[] = (await loadClosure(programs, snapshot)).flatMap(
      ({ description }) => description.models ?? [],
    );
    const readiness = await models.readiness({ named });
    if (readiness.state === 'offer_default')
      throw new Failure('model_not_connected', readiness.message, { data: { defaultModel: readiness.defaultModel } });
  }
}

/** An input that one revision refuses is a finding. One that all refuse is a mistake in the case. */
async function inputsOf(
  deps: PlanDeps,
  programs: LoadedProgram[],
  given: GivenCase,
): Promise<(NamedFiles | Failure)[]> {
  const inputs: (NamedFiles | Failure)[] = [];
  for (const program of programs) {
    inputs.push(await admit(deps, program, given).catch((error) => (isFailure(error) ? error : Promise.reject(error))));
  }
  const [first] = inputs;
  if (isFailure(first) && inputs.every((each) => isFailure(each)))
    throw new Failure(first.code, `${given.place}: ${first.message}`, first);
  return inputs;
}

async function admit({ db, files, tools }: PlanDeps, program: LoadedProgram, given: GivenCase): Promise<NamedFiles> {
  const { inputSchema } = program.description;
  const naming = namingFor(program, given.locate);
  const isTask = typeof given.input === 'string' && isJsonObject(inputSchema) && inputSchema.type === 'object';
  const input: Json = isTask ? { task: given.input } : given.input;
  const { issues } = admitFiles(db, inputSchema, input);
  if (issues.length > 0) throw naming.refuse(issues);
  const named = await files.namedIn(input, naming);
  tools.refuseSecrets([checkInput(program, named.preview), given.name, given.checks]);
  return named;
}
