import type { Node } from '@babel/types';

/** A node, and where it hangs. */
export type Visit = { node: Node; parent?: Visit; key?: string };

const isNode = (value: unknown): value is Node => typeof (value as Node | null)?.type === 'string';

/** Every node under `root`, each before its parts. It keeps a list, since a long chain of `+` nests deeper than the stack. */
export function walk(root: Node): Visit[] {
  const visits: Visit[] = [];
  const pending: Visit[] = [{ node: root }];
  for (let visit = pending.pop(); visit; visit = pending.pop()) {
    visits.push(visit);
    for (const [key, value] of Object.entries(visit.node).reverse()) {
      if (typeof value !== 'object' || key.endsWith('Comments')) continue;
      for (const node of [value].flat().reverse()) if (isNode(node)) pending.push({ node, parent: visit, key });
    }
  }
  return visits;
}
