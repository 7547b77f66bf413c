import { type ReactNode, useMemo } from 'react';
import type { RunGraph } from '#shared/contract/runs';
import { Drawing } from './graph/Drawing';
import { Listing } from './graph/Listing';
import { isDrawable, layOut } from './graph/layout';

type GraphViewProps = Pick<RunGraph, 'graph'> & Partial<RunGraph> & { onOpen?(node: string): void };

/** Fills its parent, which sets the height. With `nodes`, it shows how far a run has come. */
export function GraphView({ graph, nodes, reused, onOpen }: GraphViewProps): ReactNode {
  const layout = useMemo(() => isDrawable(graph) && layOut(graph), [graph]);
  const statuses = useMemo(() => nodes && new Map(Object.entries(nodes)), [nodes]);
  const overlay = statuses && { statuses, reused: new Set(reused), onOpen };
  return layout ? <Drawing layout={layout} overlay={overlay} /> : <Listing graph={graph} overlay={overlay} />;
}
