import { type ReactNode, useState } from 'react';
import type { ProgramSummary } from '#shared/contract/catalog';
import { accessIn } from '#shared/needs';
import { useAction } from '../api/action';
import { client } from '../api/client';
import { ConfirmDialog } from '../ui/Dialog';
import { catalog } from './catalog';
import { wouldTakeStarterName } from './names';

export type Shown = Pick<ProgramSummary, 'id' | 'name' | 'abilities' | 'connections' | 'packages'>;

/** Grants what the user was shown, and nothing that a program has come to ask for since. */
export async function authorizeAsShown(programs: Shown[], takeStarterNames = false): Promise<void> {
  const shown = Object.fromEntries(
    programs.map((program) => [program.id, { name: program.name, ...accessIn(program) }]),
  );
  await client.sources.authorize({ programIds: Object.keys(shown), shown, takeStarterNames });
  await catalog.reload();
}

type Authorizing = {
  start(programs: ProgramSummary[]): void;
  isPending: boolean;
  error: unknown;
  /** To be rendered: it asks first when a starter's name would be taken. */
  prompt: ReactNode;
};

/** With `inline`, the caller shows `error`. */
export function useAuthorizing({ inline, onDone }: { inline?: boolean; onDone?(): void } = {}): Authorizing {
  const [asking, setAsking] = useState<ProgramSummary[]>();
  const { mutate, isPending, error } = useAction({
    mutationFn: (programs: ProgramSummary[]) => authorizeAsShown(programs),
    onSuccess: () => onDone?.(),
    meta: { inline },
  });
  return {
    start: (programs) => (programs.some(wouldTakeStarterName) ? setAsking(programs) : mutate(programs)),
    isPending,
    error,
    prompt: asking && (
      <TakeNamesDialog
        names={asking.filter(wouldTakeStarterName).map(({ name }) => name)}
        onConfirm={() => authorizeAsShown(asking, true).then(onDone)}
        onClose={() => setAsking(undefined)}
      />
    ),
  };
}

type TakeNamesProps = { names: string[]; onConfirm(): Promise<unknown>; onClose(): void };

function TakeNamesDialog({ names, ...handlers }: TakeNamesProps): ReactNode {
  const isOne = names.length === 1;
  const list = new Intl.ListFormat('en').format(names);
  return (
    // Wide, so that its button stands clear of the Authorize that opened it.
    <ConfirmDialog
      grants
      wide
      title={isOne ? 'Take a starter’s name?' : 'Take starters’ names?'}
      description={
        isOne
          ? `${list} will mean your program, in chats, scripts and the programs that call it. The starter stays in the list, and the other starters still call it.`
          : `${list} will mean your programs, in chats, scripts and the programs that call them. The starters stay in the list, and still call one another.`
      }
      action={isOne ? 'Take the name' : 'Take the names'}
      {...handlers}
    />
  );
}
