import { useQuery } from '@tanstack/react-query';
import { Archive } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { UnpublishedProgram } from '#shared/contract/catalog';
import { useAction } from '../api/action';
import { api, client } from '../api/client';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { shortHash } from '../ui/format';
import { ErrorNotice } from '../ui/Notice';
import { catalog, usePrograms } from './catalog';
import { showProgram } from './Filters';
import { isStarter, programMeant } from './names';

/** The way back for programs that were unpublished. While there are none, it renders nothing. */
export function Unpublished(): ReactNode {
  const { data: programs = [] } = useQuery(api.catalog.unpublished.queryOptions());
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      {programs.length > 0 && (
        <Button variant="ghost" icon={Archive} onClick={() => setOpen(true)}>
          Unpublished
        </Button>
      )}
      {open && (
        <Dialog
          wide
          title="Unpublished programs"
          description="Publishing one again tests its last revision, and continues its history."
          onClose={close}
        >
          <ul className="divide-y rounded-lg border empty:hidden">
            {programs.map((program) => (
              <Row key={program.name} program={program} onPublished={close} />
            ))}
          </ul>
        </Dialog>
      )}
    </>
  );
}

function Row({ program, onPublished }: { program: UnpublishedProgram; onPublished(): void }): ReactNode {
  const { name, summary, revision } = program;
  const holder = programMeant(usePrograms(), name);
  const publish = useAction({
    async mutationFn() {
      for await (const { kind } of await client.authoring.restore({ name, commit: revision }))
        if (kind === 'done') break;
      return catalog.reload();
    },
    onSuccess({ programs }) {
      onPublished();
      showProgram(programs.find((each) => each.name === name && each.revision)?.id);
    },
    meta: { inline: true },
  });
  return (
    <li className="space-y-2 px-3 py-2.5">
      <div className="flex items-center gap-3">
        <div className="min-w-0 flex-1">
          <p className="flex items-baseline gap-2">
            <span className="truncate font-medium">{name}</span>
            <span className="font-mono text-faint text-xs">{shortHash(revision)}</span>
          </p>
          <p className="truncate text-faint text-xs">{summary}</p>
          {holder?.usable && (
            <p className="text-warning text-xs">
              {isStarter(holder)
                ? 'It would take the name of a starter.'
                : `Its name is in use in ${holder.source.label}.`}
            </p>
          )}
        </div>
        <Button grants size="sm" busy={publish.isPending} onClick={() => publish.mutate()}>
          Publish again
        </Button>
      </div>
      <ErrorNotice error={publish.error} />
    </li>
  );
}
