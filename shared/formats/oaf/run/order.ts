import { reachableFrom, topologicalOrder } from '../../../graph-walks';
import { LIMITS } from '../../../limits';
import { linksOf } from '../flow';
import { edgesOf, type Workflow } from '../syntax/tree';

/**
 * The order in which agents that are due take their turns. It is topological, with each loop standing as one block
 * that is ordered in the same way, so a join waits for every branch, even one that loops.
 */
export function runOrder(workflow: Workflow): string[] {
  const forward = linksOf(edgesOf(workflow), 'source');
  const backward = linksOf(edgesOf(workflow), 'target');

  function arrange(nodes: string[], depth: number): string[] {
    if (nodes.length < 2 || depth === LIMITS.nesting) return nodes;
    const headOf = loopHeads(nodes);
    const blocks = new Map<string, string[]>();
    for (const node of nodes) {
      const head = headOf.get(node) ?? node;
      if (!blocks.get(head)?.push(node)) blocks.set(head, [node]);
    }
    const blocksAfter = (head: string): string[] =>
      (blocks.get(head) ?? []).flatMap((node) => forward(node).flatMap((next) => headOf.get(next) ?? []));
    return topologicalOrder([...blocks.keys()], (head) => blocksAfter(head).filter((next) => next !== head)).flatMap(
      (head) => {
        // Taking out the agent by which a loop is entered opens it.
        const [entry = head, ...body] = blocks.get(head) ?? [];
        return [entry, ...arrange(body, depth + 1)];
      },
    );
  }

  /** Kosaraju's algorithm: the nodes of one strongly connected component share a head. */
  function loopHeads(nodes: string[]): Map<string, string> {
    const inside = new Set(nodes);
    const headOf = new Map<string, string>();
    for (const head of postorder(nodes, (node) => forward(node).filter((next) => inside.has(next))).reverse()) {
      if (headOf.has(head)) continue;
      const unclaimed = (node: string): string[] => backward(node).filter((n) => inside.has(n) && !headOf.has(n));
      for (const member of reachableFrom(head, unclaimed)) headOf.set(member, head);
    }
    return headOf;
  }

  const agents = [...reachableFrom('start', forward)].filter((node) => node !== 'start' && node !== 'end');
  return arrange(agents, 0);
}

function postorder(roots: string[], links: (node: string) => string[]): string[] {
  const order: string[] = [];
  const seen = new Set<string>();
  const stack = roots.map((node) => ({ node, leaving: false }));
  for (let top = stack.pop(); top; top = stack.pop()) {
    if (top.leaving) order.push(top.node);
    if (seen.has(top.node)) continue;
    seen.add(top.node);
    stack.push({ node: top.node, leaving: true });
    for (const node of links(top.node)) stack.push({ node, leaving: false });
  }
  return order;
}
