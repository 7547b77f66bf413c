import { lazy, type ReactNode, Suspense, useState } from 'react';
import { create } from 'zustand';
import type { ProgramDetail } from '#shared/contract/catalog';
import { Loading } from '../ui/States';
import { Tabs } from '../ui/Tabs';
import { Overview } from './Overview';
import { RecentRuns } from './RecentRuns';
import { SourceFiles } from './SourceFiles';

const GraphView = lazy(async () => ({ default: (await import('../runs/GraphView')).GraphView }));
const RevisionHistory = lazy(async () => ({ default: (await import('../authoring/RevisionHistory')).RevisionHistory }));
const ProgramOutcomes = lazy(async () => ({ default: (await import('../outcomes/ProgramOutcomes')).ProgramOutcomes }));
const SandboxProfile = lazy(async () => ({ default: (await import('../settings/SandboxProfile')).SandboxProfile }));

/** Outlives the selection, so that one tab can be compared down the list. */
const useTab = create(() => ({ tab: 'overview' }));
const setTab = (tab: string): void => useTab.setState({ tab });

export function DetailTabs({ program }: { program: ProgramDetail }): ReactNode {
  const { tab } = useTab();
  const [file, setFile] = useState<string>();
  const graph = program.description?.graph;
  const later = (content: ReactNode): ReactNode => <Suspense fallback={<Loading />}>{content}</Suspense>;
  function openFile(path: string): void {
    setFile(path);
    setTab('source');
  }
  return (
    <Tabs
      label="About this program"
      listClassName="px-5 @max-lg:gap-2.5 @max-lg:text-xs"
      value={tab}
      onChange={setTab}
      tabs={[
        { id: 'overview', label: 'Overview', content: <Overview program={program} onOpenFile={openFile} /> },
        graph && {
          id: 'graph',
          label: 'Graph',
          content: later(
            <div className="h-full">
              <GraphView graph={graph} />
            </div>,
          ),
        },
        { id: 'source', label: 'Source', content: <SourceFiles program={program} chosen={file} onChoose={setFile} /> },
        { id: 'runs', label: 'Runs', content: <RecentRuns name={program.name} /> },
        { id: 'outcomes', label: 'Outcomes', content: later(<ProgramOutcomes program={program} />) },
        {
          id: 'sandbox',
          label: 'Sandbox',
          content: later(
            <div className="max-w-3xl p-5">
              <SandboxProfile program={program.name} />
            </div>,
          ),
        },
        program.revision !== undefined && {
          id: 'revisions',
          label: 'Revisions',
          content: later(
            <div className="p-5">
              <RevisionHistory name={program.name} />
            </div>,
          ),
        },
      ]}
    />
  );
}
