import { agent as askAgent, referencesTo, withFiles, withReferences } from '../../../agents/index';
import { Failure } from '../../../failure';
import type { FileValue } from '../../../files';
import type { Json, JsonObject } from '../../../json';
import { isNumeric } from '../../../numbers';
import type { Place, RunContext } from '../../../run-context';
import { entrypointOf, routesOf } from '../flow';
import { MODELS_NOTE, type ModelDefaults, modelOf } from '../models';
import { type Agent, fileOutputs, holdsFiles, settingOf, type Workflow } from '../syntax/tree';
import { boundTools, isBindable } from '../tools';
import { createAgenda } from './agenda';
import { follow } from './conditions';
import { filesFor, instructionsForFiles, loadFiles, shownTo } from './files';
import { DEFAULT_TEMPERATURE, readReply, systemMessage, userMessage } from './messages';
import { initialState, type State, write } from './state';

type Run = { context: RunContext; workflow: Workflow; state: State; models: ModelDefaults; withdraw: AbortSignal };

/** Gives the final state. */
export async function drive(
  context: RunContext,
  workflow: Workflow,
  input: Json,
  defaults: ModelDefaults,
): Promise<JsonObject> {
  const state = initialState(workflow, input);
  // Noted, because the environment may have changed by the time the run is resumed.
  const models = await context.note(MODELS_NOTE, defaults);
  const unbound = [...new Set(workflow.agents.flatMap(({ tools }) => tools))].filter((name) => !isBindable(name));
  if (unbound.length > 0) await context.note({ key: 'unbound', label: 'Tools that are not available' }, unbound);

  const ended = new AbortController();
  const run: Run = { context, workflow, state, models, withdraw: ended.signal };
  try {
    await Promise.race([...timeLimit(run), runAgents(run)]);
  } finally {
    ended.abort();
  }
  await context.note({ key: 'end', node: 'end', label: 'End' }, null);
  return Object.fromEntries(state);
}

function timeLimit({ context, workflow, withdraw }: Run): Promise<never>[] {
  const seconds = settingOf(workflow, 'timeout_seconds');
  if (!isNumeric(seconds)) return [];
  const expired = context.sleep({ key: 'timeout', label: 'Time limit', withdraw }, Math.ceil(Number(seconds) * 1000));
  const failure = new Failure('timeout', `The run took longer than its timeout_seconds of ${seconds}.`);
  return [expired.then(() => Promise.reject(failure))];
}

async function runAgents(run: Run): Promise<void> {
  const { context, workflow, state, withdraw } = run;
  const fields = new Map(workflow.state.map((field) => [field.name, field]));
  const routes = routesOf(workflow);
  const placeOf = turnCounter(workflow);
  const agenda = createAgenda(workflow);
  agenda.add(entrypointOf(workflow));

  for (let batch = agenda.take(); batch.length > 0 && !withdraw.aborted; batch = agenda.take()) {
    const turns = batch
      .map((agent) => ({ agent, place: { ...placeOf(agent), withdraw }, files: filesFor(agent, state) }))
      .map((turn) => ({ ...turn, reply: ask(run, turn) }));
    // Replies are applied in the batch's order, never as they arrive, so a failure waits for its turn too.
    for (const { reply } of turns) reply.catch(() => {});
    for (const { agent, place, files, reply } of turns) {
      for (const [name, value] of readReply(agent, await reply)) {
        const field = fields.get(name);
        if (!field) continue;
        const given = holdsFiles(field.type) ? await loadFiles(value, { context, place, agent, field, files }) : value;
        write(state, field, given, agent.name);
      }
      const route = routes.get(agent.name);
      for (const next of route ? follow(agent.name, route, state) : []) agenda.add(next);
    }
  }
}

/** Gives each turn of an agent its own place, and enforces `max_iterations`. */
function turnCounter(workflow: Workflow): (agent: Agent) => Place {
  const limit = Number(settingOf(workflow, 'max_iterations') ?? Infinity);
  const turns = new Map<string, number>();
  return ({ name }) => {
    const turn = (turns.get(name) ?? 0) + 1;
    if (turn > limit) {
      throw new Failure('max_iterations', `${name} would run more often than max_iterations (${limit}) allows.`);
    }
    turns.set(name, turn);
    return { key: `${name}#${turn}`, node: name, label: turn === 1 ? name : `${name} (${turn})` };
  };
}

type Turn = { agent: Agent; place: Place; files: FileValue[] };

function ask({ context, workflow, state, models }: Run, { agent, place, files }: Turn): Promise<string> {
  const references = referencesTo(files);
  const told: State = new Map([...state].map(([name, value]) => [name, withReferences(value, references)]));
  const model = modelOf(agent, models);
  return askAgent(context, place, {
    system: systemMessage(agent) + instructionsForFiles(fileOutputs(agent, workflow)),
    prompt: withFiles(userMessage(agent, told), shownTo(agent, files)),
    files,
    model: model?.name,
    provider: model?.provider,
    temperature: agent.temperature ?? DEFAULT_TEMPERATURE,
    tools: boundTools(agent),
  });
}
