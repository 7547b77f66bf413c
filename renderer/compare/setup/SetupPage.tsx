import { useQuery } from '@tanstack/react-query';
import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { PageHeader } from '../../ui/Page';
import { EmptyState, Loaded, Loading } from '../../ui/States';
import { addressOf } from '../../window/address';
import { navigate } from '../../window/navigation';
import type { Occasion } from '../places';
import { Part, Parts } from './Part';
import { pastRuns, suggestedRuns } from './PastRuns';
import { ProgramChoice } from './ProgramChoice';
import { SetupForm } from './SetupForm';
import { suggestedVersions, useVersions } from './versions';

export function SetupPage({ occasion }: { occasion: Occasion }): ReactNode {
  const { program } = occasion;
  return (
    <>
      <PageHeader
        title="New comparison"
        parent={{ label: 'Comparisons', onClick: () => navigate({ page: 'comparisons' }) }}
      />
      {program === undefined ? (
        <Parts>
          <Part title="Program">
            <ProgramChoice />
          </Part>
        </Parts>
      ) : (
        <ProgramSetup key={addressOf({ page: 'compare', ...occasion })} occasion={{ ...occasion, program }} />
      )}
    </>
  );
}

/** Fills the form in, so that most comparisons need only be started. */
function ProgramSetup({ occasion }: { occasion: Occasion & { program: string } }): ReactNode {
  const { program, revision, run } = occasion;
  const versions = useVersions(occasion);
  const name = program.replace(/^starters:/, '');
  const runs = useQuery(pastRuns(name));
  if (!versions) return <Loading />;
  if (versions.length === 0) {
    return (
      <EmptyState icon={SearchX} title={`${program} is not among your programs`} action={<ProgramChoice />}>
        Only a program that is in the list, or open in the editor, can be compared.
      </EmptyState>
    );
  }
  return (
    <Loaded query={runs}>
      {(past) => (
        <SetupForm
          {...{ occasion, name, versions }}
          suggested={{
            versions: suggestedVersions(versions, revision),
            source: run || past.length > 0 ? 'runs' : 'file',
            runs: run ? [run] : suggestedRuns(past),
          }}
        />
      )}
    </Loaded>
  );
}
