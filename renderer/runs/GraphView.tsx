import { type ReactNode, useMemo } from 'react';
import type { StepStatus } from '#shared/contract/runs';
import type { Graph } from '#shared/formats/format';
import { Drawing } from './graph/Drawing';
import { Listing } from './graph/Listing';
import { isDrawable, layOut } from './graph/layout';

type GraphViewProps = { graph: Graph; nodes?: Record<string, StepStatus>; onOpen?(node: string): void };

/** Fills its parent, which sets the height. With `nodes`, it shows how far a run has come. */
export function GraphView({ graph, nodes, onOpen }: GraphViewProps): ReactNode {
  const layout = useMemo(() => isDrawable(graph) && layOut(graph), [graph]);
  const statuses = useMemo(() => nodes && new Map(Object.entries(nodes)), [nodes]);
  const overlay = statuses && { statuses, onOpen };
  return layout ? <Drawing layout={layout} overlay={overlay} /> : <Listing graph={graph} overlay={overlay} />;
}
