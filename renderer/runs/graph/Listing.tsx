import { ArrowRight } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { Graph } from '#shared/formats/format';
import { formatCount } from '../../ui/format';
import { SearchInput } from '../../ui/Input';
import { VirtualList } from '../../ui/VirtualList';
import { isUnderWay, NodeCard, type RunOverlay } from './NodeCard';

const ROW_HEIGHT = 54;

/** A graph that is too large to draw: each node with those that follow it. */
export function Listing({ graph, overlay }: { graph: Graph; overlay?: RunOverlay }): ReactNode {
  const [search, setSearch] = useState('');
  const successors = useMemo(() => successorsOf(graph), [graph]);
  const nodes = graph.nodes.filter(({ label }) => label.toLowerCase().includes(search.trim().toLowerCase()));
  const current = nodes.findIndex(({ id }) => isUnderWay(overlay?.statuses.get(id)));
  return (
    <figure aria-label="Graph" className="flex h-full flex-col bg-sunken">
      <div className="flex items-center gap-3 border-b py-2 pr-3 pl-5">
        <p className="flex-1 text-muted text-xs">
          {formatCount(graph.nodes.length, 'node')} and {formatCount(graph.edges.length, 'edge')} are too many to draw.
        </p>
        <SearchInput
          label="Find a node"
          className="w-44"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      </div>
      {nodes.length === 0 && <p className="p-5 text-faint">No node has that name.</p>}
      <VirtualList
        items={nodes}
        rowHeight={ROW_HEIGHT}
        reveal={current < 0 ? undefined : current}
        tabIndex={0}
        className="min-h-0 flex-1"
      >
        {(node) => (
          <div className="flex h-full items-center gap-2 px-3.5 py-1 text-muted text-xs">
            <div className="h-full w-46 shrink-0 text-fg text-sm">
              <NodeCard node={node} overlay={overlay} />
            </div>
            {successors.has(node.id) && <ArrowRight role="img" aria-label="leads to" className="size-3.5 text-faint" />}
            <span className="truncate">{successors.get(node.id)}</span>
          </div>
        )}
      </VirtualList>
    </figure>
  );
}

function successorsOf({ nodes, edges }: Graph): Map<string, string> {
  const labels = new Map(nodes.map(({ id, label }) => [id, label]));
  const successors = new Map<string, string>();
  for (const { from, to, label } of edges) {
    const next = `${labels.get(to) ?? to}${label ? ` (${label})` : ''}`;
    successors.set(from, successors.has(from) ? `${successors.get(from)}, ${next}` : next);
  }
  return successors;
}
