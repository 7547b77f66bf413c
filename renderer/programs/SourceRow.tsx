import { CloudDownload, FolderGit2, FolderX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isInSource } from '#shared/contract/catalog';
import type { Source } from '#shared/contract/sources';
import { client } from '../api/client';
import { Badge } from '../ui/Badge';
import { Button } from '../ui/Button';
import { formatCount } from '../ui/format';
import { needsAuthorizing, usePrograms } from './catalog';
import { LocationForm } from './LocationForm';

export type SourceStep = 'authorize' | 'update' | 'unbind';

export function SourceRow({ source, onStep }: { source: Source; onStep(step: SourceStep): void }): ReactNode {
  const { id, label, path, url, missing, programCount } = source;
  const [locating, setLocating] = useState(false);
  const waiting = usePrograms().filter((program) => isInSource(program, id) && needsAuthorizing(program)).length;
  const Icon = missing ? FolderX : url ? CloudDownload : FolderGit2;
  return (
    <li className="space-y-3 px-3 py-2.5">
      <div className="flex items-center gap-1.5">
        <Icon className="mr-1 text-muted" />
        <div className="min-w-0 flex-1">
          <p className="flex items-center gap-2">
            <span className="truncate font-medium">{label}</span>
            {missing ? (
              <Badge tone="warning">Missing</Badge>
            ) : (
              <span className="shrink-0 text-faint text-xs">{formatCount(programCount, 'program')}</span>
            )}
          </p>
          <p className="truncate font-mono text-2xs text-faint" title={url ?? path}>
            {url ?? path}
          </p>
        </div>
        {waiting > 0 && (
          <Button size="sm" onClick={() => onStep('authorize')}>
            Authorize {waiting}…
          </Button>
        )}
        {!missing && url && (
          <Button size="sm" onClick={() => onStep('update')}>
            Check for updates
          </Button>
        )}
        {!missing && !url && (
          <Button size="sm" variant="ghost" aria-expanded={locating} onClick={() => setLocating(!locating)}>
            Change folder…
          </Button>
        )}
        <Button size="sm" variant="ghost" aria-label={`Unbind ${label}`} onClick={() => onStep('unbind')}>
          Unbind
        </Button>
      </div>
      {missing && url && (
        <LocationForm
          remote
          label="Its clone is gone"
          fixed={url}
          action="Clone again"
          onSubmit={(_, signal) => client.sources.add({ url }, { signal })}
        />
      )}
      {(missing || locating) && !url && (
        <LocationForm
          label={`Where is ${label} now?`}
          action="Locate"
          autoFocus
          onSubmit={(moved) => client.sources.relocate({ id, path: moved }).then(() => setLocating(false))}
        />
      )}
    </li>
  );
}
