import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/action';
import { api, client, queryClient } from '../../api/client';
import { ConfirmDialog } from '../../ui/Dialog';
import { formatCount } from '../../ui/format';
import { Select } from '../../ui/Input';
import { Loaded } from '../../ui/States';
import { Row, Rows, SettingsSection } from '../Section';

const USUAL_DAYS = [7, 30, 90, 365];

export function Retention(): ReactNode {
  const retention = useQuery(api.storage.retention.queryOptions());
  return (
    <SettingsSection title="Old runs" description="Runs with outcomes, and runs that have not ended, are always kept.">
      <Loaded query={retention}>{({ keepRunsDays }) => <Choice chosen={keepRunsDays} />}</Loaded>
    </SettingsSection>
  );
}

async function choose(keepRunsDays: number | null): Promise<void> {
  try {
    await client.storage.setRetention({ keepRunsDays });
    if (keepRunsDays !== null) await client.storage.prune({ olderThanDays: keepRunsDays });
  } finally {
    await queryClient.invalidateQueries({ queryKey: api.storage.key() });
  }
}

/** Nothing is deleted before the person has seen how many runs their choice takes. */
function Choice({ chosen }: { chosen: number | null }): ReactNode {
  const [proposal, setProposal] = useState<{ days: number; count: number }>();
  const propose = useAction({
    async mutationFn(days: number | null) {
      if (days === null) await choose(null);
      else setProposal({ days, count: await client.storage.countExpired({ olderThanDays: days }) });
    },
  });
  // The command line can choose any number.
  const options = [...new Set([...USUAL_DAYS, ...(chosen === null ? [] : [chosen])])].sort((a, b) => a - b);
  return (
    <Rows>
      <Row label="Keep runs" detail="Counted from when a run ends.">
        <Select
          aria-label="Keep runs"
          className="w-48"
          value={proposal?.days ?? chosen ?? ''}
          onChange={({ target: { value } }) => propose.mutate(value === '' ? null : Number(value))}
        >
          <option value="">Until I delete them</option>
          {options.map((days) => (
            <option key={days} value={days}>
              For {formatCount(days, 'day')}
            </option>
          ))}
        </Select>
        {proposal && <Confirmation {...proposal} onClose={() => setProposal(undefined)} />}
      </Row>
    </Rows>
  );
}

function Confirmation({ days, count, onClose }: { days: number; count: number; onClose(): void }): ReactNode {
  const runs = formatCount(count, 'run');
  const now = count > 0 ? `This deletes ${runs} now, for good.` : 'No run is that old yet.';
  return (
    <ConfirmDialog
      title={`Keep runs for ${formatCount(days, 'day')}?`}
      description={`${now} Others are deleted as they reach that age. Files in working folders stay.`}
      action={count > 0 ? `Delete ${runs}` : 'Confirm'}
      danger={count > 0}
      onConfirm={() => choose(days)}
      onClose={onClose}
    />
  );
}
