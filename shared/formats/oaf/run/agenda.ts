import { linksOf } from '../flow';
import { type Agent, edgesOf, type Workflow } from '../syntax/tree';
import { toolAbilities } from '../tools';
import { runOrder } from './order';

const MOST_AT_ONCE = 16;

/** The agents that are due. */
export interface Agenda {
  /** An agent that is already due stays due once, which is what makes a join. `end` adds nothing. */
  add(name: string): void;
  /** The next agents in order, as many as can run together with the same result as one by one. Empty at the end. */
  take(): Agent[];
}

export function createAgenda(workflow: Workflow): Agenda {
  const ranks = new Map(runOrder(workflow).map((name, rank) => [name, rank]));
  const rankOf = (name: string): number => ranks.get(name) ?? ranks.size;
  const agents = workflow.agents.toSorted((a, b) => rankOf(a.name) - rankOf(b.name));
  const successors = linksOf(edgesOf(workflow), 'source');
  const due = new Set<number>();
  let lowest = 0;

  return {
    add(name) {
      if (name === 'end') return;
      due.add(rankOf(name));
      lowest = Math.min(lowest, rankOf(name));
    },
    take() {
      const batch: Agent[] = [];
      // Past the horizon, something that this batch makes due would have come first.
      for (let horizon = agents.length; lowest < horizon && due.size > 0 && batch.length < MOST_AT_ONCE; lowest++) {
        const agent = agents[lowest];
        if (!agent || !due.has(lowest)) continue;
        if (batch.some((earlier) => dependsOn(agent, earlier))) break;
        due.delete(lowest);
        batch.push(agent);
        horizon = successors(agent.name).reduce((nearest, next) => Math.min(nearest, rankOf(next)), horizon);
      }
      return batch;
    },
  };
}

function dependsOn(agent: Agent, earlier: Agent): boolean {
  const read = new Set(agent.inputs);
  // An agent with no inputs is shown the whole state.
  if (earlier.outputs.some((name) => read.size === 0 || read.has(name))) return true;
  return (changesFiles(earlier) && usesFiles(agent)) || (usesFiles(earlier) && changesFiles(agent));
}

const changesFiles = (agent: Agent): boolean => toolAbilities(agent).some((a) => a === 'write' || a === 'command');
const usesFiles = (agent: Agent): boolean => changesFiles(agent) || toolAbilities(agent).includes('read');
