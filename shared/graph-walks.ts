/** The neighbours of a node. */
export type Links = (node: string) => string[];

/** In breadth-first order. */
export function reachableFrom(origin: string, links: Links): Set<string> {
  const reached = new Set([origin]);
  // A set's iterator also visits what is added on the way.
  for (const node of reached) for (const next of links(node)) reached.add(next);
  return reached;
}

/** Kahn's order, breadth first. Nodes on a cycle, or after one, are left out. */
export function topologicalOrder(nodes: string[], links: Links): string[] {
  const waiting = new Map(nodes.map((node) => [node, 0]));
  const count = (node: string, change: number): number | undefined => {
    const before = waiting.get(node);
    return before === undefined ? undefined : waiting.set(node, before + change).get(node);
  };
  for (const next of nodes.flatMap((node) => links(node))) count(next, 1);
  const order = nodes.filter((node) => waiting.get(node) === 0);
  for (const node of order) for (const next of links(node)) if (count(next, -1) === 0) order.push(next);
  return order;
}
