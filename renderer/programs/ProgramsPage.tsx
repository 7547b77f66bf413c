import { useQuery } from '@tanstack/react-query';
import { FolderGit2, LibraryBig, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { api } from '../api/client';
import { Button, IconButton } from '../ui/Button';
import { ErrorNotice, Notice } from '../ui/Notice';
import { PageHeader } from '../ui/Page';
import { EmptyState, Loaded, Loading } from '../ui/States';
import { showOverlay } from '../window/overlay';
import { Browser } from './Browser';
import { catalog } from './catalog';
import { Unpublished } from './Unpublished';

export function ProgramsPage({ selectedId }: { selectedId?: string }): ReactNode {
  const query = useQuery(catalog.query);
  const { refreshing, refreshError } = useStore(catalog.pending);
  const missing = useQuery(api.sources.list.queryOptions()).data?.filter((source) => source.missing) ?? [];
  const count = query.data?.programs.length.toLocaleString('en');
  return (
    <>
      <PageHeader
        parent={{ label: 'Abilities' }}
        title="Programs"
        detail={<span className="text-faint tabular-nums">{count}</span>}
      >
        <Unpublished />
        <IconButton
          icon={RefreshCw}
          label="Refresh"
          busy={refreshing || query.data?.scanning}
          onClick={() => void catalog.refresh()}
        />
        <Button icon={FolderGit2} onClick={() => showOverlay('sources')}>
          Sources
        </Button>
      </PageHeader>
      <div className="space-y-2 border-b p-2.5 empty:hidden">
        {query.data && (
          <ErrorNotice title="The list may be out of date" error={refreshError ?? query.data.error ?? query.error} />
        )}
        {missing.map(({ id, label, path }) => (
          <Notice
            key={id}
            tone="warning"
            title={`${label} is missing`}
            action={
              <Button size="sm" onClick={() => showOverlay('sources')}>
                Locate…
              </Button>
            }
          >
            There is no folder at {path}.
          </Notice>
        ))}
      </div>
      <Loaded query={query}>
        {({ programs, scanning }) =>
          programs.length > 0 ? (
            <Browser programs={programs} selectedId={selectedId} />
          ) : scanning ? (
            <Loading label="Looking for programs…" />
          ) : (
            <NoPrograms />
          )
        }
      </Loaded>
    </>
  );
}

function NoPrograms(): ReactNode {
  const bind = (
    <Button variant="primary" onClick={() => showOverlay('sources')}>
      Bind a checkout
    </Button>
  );
  return (
    <EmptyState icon={LibraryBig} title="No programs yet" action={bind}>
      Bind a folder that holds workflows, and they appear here.
    </EmptyState>
  );
}
