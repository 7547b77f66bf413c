import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { SpendingCap } from '#shared/contract/models';
import { formatDollars } from '#shared/format-cost';
import { useAction } from '../../api/action';
import { api } from '../../api/client';
import { Button, IconButton } from '../../ui/Button';
import { Row, Rows, SettingsSection } from '../Section';
import { CapDialog } from './CapDialog';

export function Caps({ caps }: { caps: SpendingCap[] }): ReactNode {
  const [editing, setEditing] = useState<SpendingCap>();
  const change = useAction(api.models.setCap.mutationOptions());
  if (caps.length === 0) return null;
  return (
    <SettingsSection
      title="Spending caps"
      description="A run that reaches its program's cap waits for you. Set one on the program's page."
    >
      <Rows>
        {caps.map((cap) => (
          <Row key={cap.program} label={cap.program} detail={`${formatDollars(cap.capUsd)} a run`}>
            <Button size="sm" onClick={() => setEditing(cap)}>
              Change
            </Button>
            <IconButton
              size="sm"
              icon={Trash2}
              label="Remove"
              onClick={() => change.mutate({ program: cap.program, capUsd: null })}
            />
          </Row>
        ))}
      </Rows>
      {editing && <CapDialog {...editing} onClose={() => setEditing(undefined)} />}
    </SettingsSection>
  );
}
