import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useAction } from '../api/action';
import { api } from '../api/client';
import { ABILITY_INFO } from '../ui/Abilities';
import { Button } from '../ui/Button';
import { Notice } from '../ui/Notice';
import { authorizeAsShown, type Shown } from './authorize';

/** Offers to authorize what a published program's working copy has gained. Without that, it renders nothing. */
export function WorkingCopyNotice({ name }: { name: string }): ReactNode {
  const { data: program, refetch } = useQuery(api.catalog.show.queryOptions({ input: { id: name } }));
  const authorize = useAction({
    mutationFn: (shown: Shown) => authorizeAsShown([shown]),
    onSuccess: () => refetch(),
  });
  const gained = program?.workingCopy?.gained;
  if (!program?.usable || !gained) return null;
  const shown = { ...program, abilities: [...program.abilities, ...gained] };
  const action = (
    <Button grants size="sm" busy={authorize.isPending} onClick={() => authorize.mutate(shown)}>
      Authorize working copy
    </Button>
  );
  return (
    <Notice tone="warning" title="The working copy asks for more" action={action}>
      {gained.map((ability) => (
        <p key={ability}>
          {ABILITY_INFO[ability].label}: {ABILITY_INFO[ability].detail}
        </p>
      ))}
    </Notice>
  );
}
