import type { ReactNode } from 'react';
import type { StepStatus } from '#shared/contract/runs';
import type { Graph } from '#shared/formats/format';

/** Fills its parent, which sets the height. */
export function GraphView({ graph, nodes }: { graph: Graph; nodes?: Record<string, StepStatus> }): ReactNode {
  return graph.nodes.map((node) => (
    <p key={node.id}>
      {node.label} {nodes?.[node.id]}
    </p>
  ));
}
