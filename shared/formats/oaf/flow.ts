import type { Links } from '../../graph-walks';
import { type Edge, edgesOf, type Workflow } from './syntax/tree';

export function edgesBy(edges: Edge[], end: 'source' | 'target'): Map<string, Edge[]> {
  const groups = new Map<string, Edge[]>();
  for (const edge of edges) {
    const group = groups.get(edge[end]);
    if (group) group.push(edge);
    else groups.set(edge[end], [edge]);
  }
  return groups;
}

export function linksOf(edges: Edge[], from: 'source' | 'target'): Links {
  const groups = edgesBy(edges, from);
  return (node) => groups.get(node)?.map((edge) => (from === 'source' ? edge.target : edge.source)) ?? [];
}

export const entrypointOf = (workflow: Workflow): string =>
  edgesOf(workflow).find(({ source }) => source === 'start')?.target ?? 'end';

/** The ways out of an agent. The first of `tests` that holds wins; when none does, all of `otherwise` are taken. */
export type Route = { tests: Required<Edge>[]; otherwise: string[] };

export function routeOf(outgoing: Edge[]): Route {
  const endLast = outgoing.toSorted((a, b) => Number(a.target === 'end') - Number(b.target === 'end'));
  const tests = endLast.filter((edge): edge is Required<Edge> => edge.condition !== undefined);
  const plain = endLast.filter(({ condition }) => !condition).map(({ target }) => target);
  return { tests, otherwise: tests.length > 0 ? plain.slice(0, 1) : plain };
}

export function routesOf(workflow: Workflow): Map<string, Route> {
  const outgoing = edgesBy(edgesOf(workflow), 'source');
  return new Map(workflow.agents.map(({ name }) => [name, routeOf(outgoing.get(name) ?? [])]));
}
