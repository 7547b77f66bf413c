import { clsx } from 'clsx';
import { Maximize, Minimize } from 'lucide-react';
import { type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { IconButton } from '../../ui/Button';
import { EDGE_LABEL_HEIGHT, type GraphLayout, isTerminal, type PlacedEdge, type PlacedNode } from './layout';
import { isUnderWay, NodeCard, type RunOverlay } from './NodeCard';

/** A wide graph shrinks this far to fit, and then scrolls. */
const SMALLEST_SCALE = 0.8;

export function Drawing({ layout, overlay }: { layout: GraphLayout; overlay?: RunOverlay }): ReactNode {
  const { width, height, nodes, edges } = layout;
  const arrow = useId();
  const [whole, setWhole] = useState(false);
  const statuses = overlay?.statuses;
  // Kept between steps, when no node is under way, so that the view does not jump back to the start.
  const [followed, setFollowed] = useState(nodes[0]?.id);
  const current = nodes.find(({ id }) => isUnderWay(statuses?.get(id)))?.id ?? followed;
  if (current !== followed) setFollowed(current);
  const size = whole ? { maxHeight: '100%' } : { minWidth: width * SMALLEST_SCALE };
  return (
    <div className="relative h-full">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <figure aria-label="Graph" tabIndex={0} className="flex h-full overflow-auto bg-sunken">
        <svg
          role="presentation"
          viewBox={`0 0 ${width} ${height}`}
          className="m-auto w-full"
          style={{ maxWidth: width, ...size }}
        >
          <marker id={arrow} viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
            <path d="M0,0.5 8,4 0,7.5z" className="fill-faint" />
          </marker>
          {edges.map(({ id, path, from, to }) => (
            <path
              key={id}
              d={path}
              markerEnd={`url(#${arrow})`}
              className={clsx(
                'fill-none',
                statuses?.has(from) && isUnderWay(statuses.get(to)) ? 'stroke-accent' : 'stroke-faint/60',
              )}
            />
          ))}
          {edges.map((edge) => edge.label && <EdgeLabel key={edge.id} edge={edge} />)}
          {nodes.map((node) => (
            <Node key={node.id} node={node} overlay={overlay} followed={node.id === followed && !whole} />
          ))}
        </svg>
      </figure>
      <IconButton
        variant="secondary"
        icon={whole ? Maximize : Minimize}
        label={whole ? 'Actual size' : 'Fit to the window'}
        className="absolute top-3 right-4"
        onClick={() => setWhole(!whole)}
      />
    </div>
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

function Node({ node, overlay, followed }: { node: PlacedNode; overlay?: RunOverlay; followed: boolean }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (followed) box.current?.scrollIntoView({ block: 'nearest', inline: 'center' });
  }, [followed]);
  return (
    <Box {...node}>
      <div ref={box} className="h-full scroll-my-24">
        {isTerminal(node) ? (
          <p className="grid h-full place-items-center rounded-full border bg-raised text-2xs text-muted">
            {node.label}
          </p>
        ) : (
          <NodeCard node={node} overlay={overlay} />
        )}
      </div>
    </Box>
  );
}
