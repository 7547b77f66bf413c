import { clsx } from 'clsx';
import { Network } from 'lucide-react';
import { type ReactNode, useId, useMemo } from 'react';
import type { StepStatus } from '#shared/contract/runs';
import type { Graph } from '#shared/formats/format';
import { formatCount } from '../ui/format';
import { EmptyState } from '../ui/States';
import { StatusIcon } from '../ui/Status';
import { EDGE_LABEL_HEIGHT, isTerminal, layOut, type PlacedEdge, type PlacedNode } from './graph-layout';

/** Laying out more would stall the window, and nobody could read the result. */
const MOST_DRAWN = 600;
/** A wide graph shrinks this far to fit, and then scrolls. */
const SMALLEST_SCALE = 0.8;

const BORDERS: Partial<Record<StepStatus, string>> = {
  running: 'border-accent ring-2 ring-accent/20',
  waiting: 'border-warning/60 ring-2 ring-warning/15',
  uncertain: 'border-warning/60 ring-2 ring-warning/15',
  completed: 'border-success/40',
  failed: 'border-danger/60',
};

type GraphViewProps = { graph: Graph; nodes?: Record<string, StepStatus> };

/** Fills its parent, which sets the height. With `nodes`, it shows how far a run has come. */
export function GraphView({ graph, nodes = {} }: GraphViewProps): ReactNode {
  const arrow = useId();
  const layout = useMemo(() => graph.nodes.length + graph.edges.length <= MOST_DRAWN && layOut(graph), [graph]);
  if (!layout) {
    return (
      <EmptyState icon={Network} title="Too large to draw">
        This graph has {formatCount(graph.nodes.length, 'node')} and {formatCount(graph.edges.length, 'edge')}.
      </EmptyState>
    );
  }
  const { width, height } = layout;
  const statuses = new Map(Object.entries(nodes));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <figure aria-label="Graph" tabIndex={0} className="flex h-full overflow-auto bg-sunken">
      <svg
        role="presentation"
        viewBox={`0 0 ${width} ${height}`}
        className="m-auto w-full"
        style={{ maxWidth: width, minWidth: width * SMALLEST_SCALE }}
      >
        <marker id={arrow} viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0,0.5 8,4 0,7.5z" className="fill-faint" />
        </marker>
        {layout.edges.map((edge) => (
          <path key={edge.id} d={edge.path} markerEnd={`url(#${arrow})`} className="fill-none stroke-faint/60" />
        ))}
        {layout.edges.map((edge) => edge.label && <EdgeLabel key={edge.id} edge={edge} />)}
        {layout.nodes.map((node) => (
          <Node key={node.id} node={node} status={statuses.get(node.id)} />
        ))}
      </svg>
    </figure>
  );
}

type BoxProps = { x: number; y: number; width: number; height: number; children: ReactNode };

function Box({ x, y, width, height, children }: BoxProps): ReactNode {
  return (
    <foreignObject x={x - width / 2} y={y - height / 2} width={width} height={height} className="overflow-visible">
      {children}
    </foreignObject>
  );
}

function EdgeLabel({ edge: { x, y, width, label } }: { edge: PlacedEdge }): ReactNode {
  return (
    <Box x={x} y={y} width={width} height={EDGE_LABEL_HEIGHT}>
      <p title={label} className="truncate rounded-sm bg-sunken px-1 py-0.5 text-center font-mono text-2xs text-muted">
        {label}
      </p>
    </Box>
  );
}

function Node({ node, status }: { node: PlacedNode; status?: StepStatus }): ReactNode {
  const { label, kind, detail } = node;
  return (
    <Box {...node}>
      {isTerminal(node) ? (
        <p className="grid h-full place-items-center rounded-full border bg-raised text-2xs text-muted">{label}</p>
      ) : (
        <div
          data-node={node.id}
          title={detail ? `${label}\n${detail}` : label}
          className={clsx(
            'card flex h-full items-center gap-2 px-3',
            (status && BORDERS[status]) || 'border-line-strong',
          )}
        >
          <div className="min-w-0 flex-1">
            <p className="truncate font-medium">{label}</p>
            <p className="truncate text-2xs text-faint">
              {kind.replaceAll('_', ' ')}
              {detail && ` · ${detail}`}
            </p>
          </div>
          {status && <StatusIcon status={status} />}
        </div>
      )}
    </Box>
  );
}
