import dagre from '@dagrejs/dagre';
import type { Graph } from '#shared/formats/format';

type Point = { x: number; y: number };

export type PlacedNode = Graph['nodes'][number] & Point & { width: number; height: number };
export type PlacedEdge = Graph['edges'][number] & Point & { id: string; path: string; width: number };
export type GraphLayout = { width: number; height: number; nodes: PlacedNode[]; edges: PlacedEdge[] };

export const EDGE_LABEL_HEIGHT = 20;

/** Past either, laying out would stall the window, and nobody could read the result. */
const MOST_PARTS = 600;
const MOST_ROWS_CROSSED = 1500;

export const isTerminal = ({ kind }: { kind: string }): boolean => kind === 'start' || kind === 'end';

/** A layout's cost goes by the rows that its edges cross, so a small but tangled graph can be too much as well. */
export function isDrawable({ nodes, edges }: Graph): boolean {
  if (nodes.length + edges.length > MOST_PARTS) return false;
  const rows = new Map<string, number>();
  function rowOf(id: string): number {
    if (!rows.has(id)) {
      // Set first, so that a loop ends here.
      rows.set(id, 0);
      rows.set(id, Math.max(0, ...edges.filter(({ to }) => to === id).map(({ from }) => rowOf(from) + 1)));
    }
    return rows.get(id) ?? 0;
  }
  return edges.reduce((sum, { from, to }) => sum + Math.abs(rowOf(to) - rowOf(from)), 0) <= MOST_ROWS_CROSSED;
}

/** Top to bottom. Each `x` and `y` is the centre of a node, or of an edge's label. */
export function layOut({ nodes, edges }: Graph): GraphLayout {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ ranksep: 34, nodesep: 24, marginx: 16, marginy: 16 });
  for (const node of nodes) {
    graph.setNode(node.id, isTerminal(node) ? { ...node, width: 64, height: 24 } : { ...node, width: 184, height: 50 });
  }
  const drawn = edges.filter(({ from, to }) => graph.hasNode(from) && graph.hasNode(to));
  for (const [index, edge] of drawn.entries()) {
    const size = edge.label && { width: Math.min(edge.label.length * 6.7 + 16, 200), height: EDGE_LABEL_HEIGHT };
    graph.setEdge(edge.from, edge.to, { ...edge, ...size, id: String(index), labelpos: 'c' }, String(index));
  }
  dagre.layout(graph);
  return {
    width: graph.graph().width,
    height: graph.graph().height,
    nodes: graph.nodes().map((id) => graph.node(id)),
    edges: graph.edges().map((edge) => ({ ...graph.edge(edge), path: smoothPath(graph.edge(edge).points) })),
  };
}

/** A curve from the first point to the last that bends towards those between. */
function smoothPath(points: Point[]): string {
  const segments = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0) return `M${x},${y}`;
    return next ? `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}` : `L${x},${y}`;
  });
  return segments.join(' ');
}
