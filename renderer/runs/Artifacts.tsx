import { FileText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Artifact } from '#shared/contract/runs';
import { useAction } from '../api/action';
import { api } from '../api/client';
import { Button } from '../ui/Button';

const FIRST_SHOWN = 8;

export function Artifacts({ runId, artifacts }: { runId: string; artifacts: Artifact[] }): ReactNode {
  const [expanded, setExpanded] = useState(false);
  const open = useAction(api.runs.openArtifact.mutationOptions());
  const shown = expanded ? artifacts : artifacts.slice(0, FIRST_SHOWN);
  return (
    <div className="flex flex-wrap gap-1.5">
      {shown.map(({ path }) => (
        <Button key={path} size="sm" icon={FileText} title={path} onClick={() => open.mutate({ id: runId, path })}>
          <span className="max-w-56 truncate">{path.split(/[\\/]/).at(-1)}</span>
        </Button>
      ))}
      {shown.length < artifacts.length && (
        <Button size="sm" variant="ghost" onClick={() => setExpanded(true)}>
          {artifacts.length - shown.length} more
        </Button>
      )}
    </div>
  );
}
