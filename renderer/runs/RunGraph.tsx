import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useAction } from '../api/action';
import { api, client } from '../api/client';
import { Loaded } from '../ui/States';
import { GraphView } from './GraphView';
import { openStep } from './selection';

/** How far a run has come. A node opens its latest step. */
export function RunGraph({ id }: { id: string }): ReactNode {
  const query = useQuery(api.runs.graph.queryOptions({ input: { id } }));
  const openNode = useAction({
    mutationFn: (node: string) => client.runs.steps({ id, node, limit: 1 }),
    onSuccess: ([latest]) => latest && openStep(id, latest.number),
  });
  return <Loaded query={query}>{(graph) => <GraphView {...graph} onOpen={openNode.mutate} />}</Loaded>;
}
