import { conditionText, type Edge, edgesOf, type Workflow } from '../syntax/tree';

export function toDot(workflow: Workflow): string {
  const group = ({ source, target }: Edge): number => (source === 'start' ? 0 : target === 'end' ? 2 : 1);
  const edges = edgesOf(workflow)
    .toSorted((a, b) => group(a) - group(b))
    .map(({ source, target, condition }) => {
      const label = condition ? ` [label=${quote(conditionText(condition))}]` : '';
      return `${nodeId(source)} -> ${nodeId(target)}${label};`;
    });
  const body = [
    `// ${workflow.name.replace(/\p{Cc}/gu, ' ')}`,
    'rankdir=TB;',
    'node [shape=box, style=rounded];',
    '__start__ [label="START", shape=circle];',
    '__end__ [label="END", shape=doublecircle];',
    ...workflow.agents.map(({ name }) => `${nodeId(name)} [label=${quote(name)}];`),
    ...edges,
  ];
  return `digraph workflow {\n  ${body.join('\n  ')}\n}`;
}

function nodeId(node: string): string {
  if (node === 'start' || node === 'end') return `__${node}__`;
  // Quotes alone would not keep such an agent apart from the real start or end.
  return quote(node === '__start__' || node === '__end__' ? `agent ${node}` : node);
}

function quote(text: string): string {
  const escaped = text
    .replace(/["\\]/g, '\\$&')
    .replace(/&(?=#?\w+;)/g, '&amp;')
    .replace(/\p{Cc}/gu, (control) => (control === '\n' ? '\\n' : ' '));
  return `"${escaped}"`;
}
