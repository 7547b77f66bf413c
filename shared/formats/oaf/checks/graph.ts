import { reachableFrom, topologicalOrder } from '../../../graph-walks';
import { edgesBy, linksOf, routeOf } from '../flow';
import { type Edge, edgesOf, settingOf, type Workflow } from '../syntax/tree';
import { type Report, repeats } from './report';

const MOST_NAMES_SHOWN = 8;

/** Phase 3: the shape of the flow. */
export function checkGraph(workflow: Workflow, report: Report): void {
  const outgoing = edgesBy(edgesOf(workflow), 'source');
  checkEdges(workflow, report);
  checkPaths(workflow, report);
  if (settingOf(workflow, 'max_iterations') === undefined) checkLoops(workflow, outgoing, report);
  for (const edges of outgoing.values()) if (isBranching(edges)) checkBranches(edges, report);
}

const isBranching = (outgoing: Edge[]): boolean => outgoing.length > 1 && outgoing.some(({ condition }) => condition);

function checkEdges(workflow: Workflow, report: Report): void {
  const edges = edgesOf(workflow);
  const flow = workflow.flow ?? workflow;
  const [first, second] = edges.filter(({ source }) => source === 'start');
  if (!first) report.error(flow, 'missing_start', 'No edge leaves start. Add start -> <the first agent>.');
  if (second) report.error(second, 'multiple_starts', 'Only one edge may leave start. Fan out from an agent instead.');
  if (!edges.some(({ target }) => target === 'end')) {
    report.error(flow, 'missing_end', 'No edge reaches end. Add <the last agent> -> end.');
  }
  for (const edge of repeats(edges, ({ source, target }) => `${source} ${target}`)) {
    const message = `${edge.source} -> ${edge.target} is written twice. Keep one, and join conditions with "or".`;
    report.error(edge, 'duplicate_edge', message);
  }
  for (const edge of edges.filter(({ source, target }) => source === target)) {
    report.error(edge, 'self_edge', `${edge.source} cannot lead to itself. Loop through a second agent.`);
  }
}

function checkPaths(workflow: Workflow, report: Report): void {
  const reached = reachableFrom('start', linksOf(edgesOf(workflow), 'source'));
  const ending = reachableFrom('end', linksOf(edgesOf(workflow), 'target'));
  for (const agent of workflow.agents.filter(({ name }) => !reached.has(name))) {
    report.error(agent, 'unreachable_agent', `No path leads from start to ${agent.name}. Add an edge, or remove it.`);
  }
  for (const agent of workflow.agents.filter(({ name }) => !ending.has(name))) {
    report.error(agent, 'dead_end', `No path leads from ${agent.name} to end. Add an edge.`);
  }
}

function checkLoops(workflow: Workflow, outgoing: Map<string, Edge[]>, report: Report): void {
  const flow = workflow.flow ?? workflow;
  const edges = edgesOf(workflow).filter(({ source, target }) => source !== target);
  const agents = workflow.agents.map(({ name }) => name);
  const looping = inLoops(agents, edges);
  const unbranching = looping.filter((name) => !isBranching(outgoing.get(name) ?? []));
  const endless = inLoops(unbranching, edges);
  if (endless.length > 0) {
    const remedy = 'Give one of them a "when" edge beside another edge, or set max_iterations.';
    report.error(flow, 'endless_loop', `The loop through ${listed(endless)} has no exit. ${remedy}`);
  } else if (looping.length > 0) {
    const risk = 'has no bound, so it asks a model again for as long as its exit is not taken.';
    const remedy = 'Add config { max_iterations: 5 }, or as many turns as an agent may need.';
    report.warning(flow, 'unbounded_loop', `The loop through ${listed(looping)} ${risk} ${remedy}`);
  }
}

function inLoops(agents: string[], edges: Edge[]): string[] {
  let looping = agents;
  // Peeling from both sides leaves out the agents that only lead to a loop, or only follow one.
  for (const side of ['source', 'target'] as const) {
    const peeled = new Set(topologicalOrder(looping, linksOf(edges, side)));
    looping = looping.filter((name) => !peeled.has(name));
  }
  return looping;
}

const listed = (names: string[]): string =>
  names.slice(0, MOST_NAMES_SHOWN).join(', ') + (names.length > MOST_NAMES_SHOWN ? ', …' : '');

function checkBranches(outgoing: Edge[], report: Report): void {
  const { otherwise } = routeOf(outgoing);
  const lastTest = outgoing.findLast(({ condition }) => condition);
  for (const edge of outgoing) {
    if (edge.condition && edge.target === 'end' && edge !== lastTest) {
      const message = `The condition to end is tested after the others of ${edge.source}. Write it last.`;
      report.warning(edge, 'end_tested_last', message);
    } else if (!edge.condition && edge.target !== otherwise[0]) {
      const message = `This edge is never taken: ${edge.source} has "when" edges, and falls back to ${otherwise[0]}.`;
      report.warning(edge, 'edge_never_taken', message);
    }
  }
}
