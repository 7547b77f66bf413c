import { agent as askAgent } from '../../../agents/index';
import { Failure } from '../../../failure';
import type { Json, JsonObject } from '../../../json';
import { isNumeric } from '../../../numbers';
import type { Place, RunContext } from '../../../run-context';
import { entrypointOf, routesOf } from '../flow';
import { type ModelDefaults, modelOf } from '../models';
import { type Agent, settingOf, type Workflow } from '../syntax/tree';
import { boundTools, isBindable } from '../tools';
import { createAgenda } from './agenda';
import { follow } from './conditions';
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
  const models = await context.note({ key: 'models', node: 'start', label: 'Choose models' }, defaults);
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
  const { workflow, state, withdraw } = run;
  const fields = new Map(workflow.state.map((field) => [field.name, field]));
  const routes = routesOf(workflow);
  const placeOf = turnCounter(workflow);
  const agenda = createAgenda(workflow);
  agenda.add(entrypointOf(workflow));

  for (let batch = agenda.take(); batch.length > 0 && !withdraw.aborted; batch = agenda.take()) {
    const turns = batch
      .map((agent) => ({ agent, place: placeOf(agent) }))
      .map(({ agent, place }) => ({ agent, reply: ask(run, agent, place) }));
    // Replies are applied in the batch's order, never as they arrive, so a failure waits for its turn too.
    for (const { reply } of turns) reply.catch(() => {});
    for (const { agent, reply } of turns) {
      for (const [name, value] of readReply(agent, await reply)) {
        const field = fields.get(name);
        if (field) write(state, field, value, agent.name);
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

function ask({ context, state, models, withdraw }: Run, agent: Agent, place: Place): Promise<string> {
  const model = modelOf(agent, models);
  return askAgent(
    context,
    { ...place, withdraw },
    {
      system: systemMessage(agent),
      prompt: userMessage(agent, state),
      model: model?.name,
      provider: model?.provider,
      temperature: agent.temperature ?? DEFAULT_TEMPERATURE,
      tools: boundTools(agent),
    },
  );
}
