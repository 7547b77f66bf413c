import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { formatDollars } from '#shared/format-cost';
import { api } from '../../api/client';
import { Button } from '../../ui/Button';
import { CapDialog } from './CapDialog';

/** Shows and changes the spending cap of the program with this name. */
export function ProgramCap({ program }: { program: string }): ReactNode {
  const caps = useQuery(api.models.settings.queryOptions()).data?.caps;
  const [editing, setEditing] = useState(false);
  if (!caps) return null;
  const capUsd = caps.find((cap) => cap.program === program)?.capUsd;
  return (
    <div className="flex items-center justify-between gap-3">
      <p className="text-muted">
        {capUsd === undefined
          ? 'None. A run spends what it needs.'
          : `A run waits for you at ${formatDollars(capUsd)}.`}
      </p>
      <Button size="sm" onClick={() => setEditing(true)}>
        {capUsd === undefined ? 'Set a cap' : 'Change the cap'}
      </Button>
      {editing && <CapDialog program={program} capUsd={capUsd} onClose={() => setEditing(false)} />}
    </div>
  );
}
