import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { UndoResult } from '#shared/contract/changes';
import { revealed } from '#shared/text';
import { useAction } from '../../api/action';
import { client } from '../../api/client';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { formatCount } from '../../ui/format';
import { Checkbox } from '../../ui/Input';
import { Section } from '../../ui/Page';
import { Loading } from '../../ui/States';
import { toast } from '../../ui/toast-store';
import type { Order } from './undoing';

const WORDS = {
  undo: { verb: 'Undo', did: 'Undid', effect: 'Files go back to how the run found them. It can be redone.' },
  redo: { verb: 'Redo', did: 'Redid', effect: 'Files go back to how the run left them. Nothing runs.' },
};

const MOST_LISTED = 50;

type UndoDialogProps = {
  runId: string;
  /** Of the run's changes, which may be undone elsewhere while this is open. */
  version: string;
  order: Order;
  carryOut(order: Order): Promise<UndoResult>;
  onClose(): void;
};

/** Says beforehand what would be put back, what would be left alone, and what no undo reaches. */
export function UndoDialog({ runId, version, order, carryOut, onClose }: UndoDialogProps): ReactNode {
  const { direction, paths } = order;
  const { verb, did, effect } = WORDS[direction];
  const [shared, setShared] = useState(false);
  const confirm = useAction({
    mutationFn: () => carryOut({ ...order, shared }),
    onSuccess({ restored, conflicts }) {
      const left = conflicts.length > 0 ? `, and left ${conflicts.length.toLocaleString('en')} alone` : '';
      toast.success(`${did} ${formatCount(restored.length, 'change')}${left}.`);
      onClose();
    },
    meta: { inline: true },
  });
  const request = { id: runId, paths, shared, dryRun: true };
  const preview = useQuery({
    queryKey: ['undo-plan', direction, request, version],
    queryFn: () => client.changes[direction](request),
    enabled: !confirm.isPending,
    gcTime: 0,
    placeholderData: keepPreviousData,
  });
  const plan = preview.data;
  const count = plan?.restored.length ?? 0;
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" disabled={count === 0} busy={confirm.isPending} onClick={() => confirm.mutate()}>
        {count > 0 ? `${verb} ${formatCount(count, 'change')}` : verb}
      </Button>
    </>
  );
  return (
    <Dialog
      title={`${verb} ${paths ? revealed(paths.join(', ')) : 'this run’s changes'}?`}
      description={effect}
      error={confirm.error ?? preview.error}
      footer={footer}
      onClose={onClose}
    >
      {preview.isPending && <Loading label="Checking the files…" />}
      {plan && (shared || !plan.ok || plan.remains.length > 0) && (
        <div className="space-y-4">
          <Listed title="Left alone" items={plan.reasons.map(({ path, message }) => ({ path, text: message }))} />
          {(shared || plan.reasons.some(({ code }) => code === 'shared')) && (
            <Checkbox checked={shared} onChange={({ target }) => setShared(target.checked)}>
              Also undo the changes that may be another run’s
            </Checkbox>
          )}
          <Listed title="Not taken back" items={plan.remains.map((text) => ({ text }))} />
        </div>
      )}
    </Dialog>
  );
}

function Listed({ title, items }: { title: string; items: { path?: string; text: string }[] }): ReactNode {
  if (items.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="divide-y rounded-lg border bg-sunken text-muted text-xs wrap-anywhere">
        {items.slice(0, MOST_LISTED).map(({ path, text }, index) => (
          <li key={index} className="px-3 py-2">
            {path && <p className="font-mono text-fg">{revealed(path)}</p>}
            {revealed(text)}
          </li>
        ))}
        {items.length > MOST_LISTED && (
          <li className="px-3 py-2">And {(items.length - MOST_LISTED).toLocaleString('en')} more</li>
        )}
      </ul>
    </Section>
  );
}
