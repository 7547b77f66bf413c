import type { Node } from '@babel/types';

/** A node, and where it hangs. */
export type Visit = { node: Node; parent?: Visit; key?: string; depth: number };

const isNode = (value: unknown): value is Node => typeof (value as Node | null)?.type === 'string';

/** Every node under `root`, each before its parts. It does not recurse, since a long chain of `+` is a deep tree. */
export function walk(root: Node): Visit[] {
  const visits: Visit[] = [];
  const pending: Visit[] = [{ node: root, depth: 0 }];
  for (let visit = pending.pop(); visit; visit = pending.pop()) {
    visits.push(visit);
    const [parts, depth] = [visit.node as unknown as Record<string, unknown>, visit.depth + 1];
    for (const key of Object.keys(parts).reverse()) {
      const value = parts[key];
      if (isNode(value)) pending.push({ node: value, parent: visit, key, depth });
      else if (Array.isArray(value) && !key.endsWith('Comments')) {
        for (const node of value.toReversed()) if (isNode(node)) pending.push({ node, parent: visit, key, depth });
      }
    }
  }
  return visits;
}

/** The nearest that passes the test, from `start` itself outwards. */
export function closest(start: Visit | undefined, test: (visit: Visit) => boolean): Visit | undefined {
  let visit = start;
  while (visit && !test(visit)) visit = visit.parent;
  return visit;
}
