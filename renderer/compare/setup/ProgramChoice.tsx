import { ChevronsUpDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { isUsableOnceSetUp } from '#shared/contract/catalog';
import { usePrograms } from '../../programs/catalog';
import { ProgramIcon } from '../../programs/ProgramIcon';
import { searchPrograms } from '../../programs/search';
import { Button } from '../../ui/Button';
import { replaceRoute } from '../../window/navigation';
import { SearchMenu } from './SearchMenu';

export function ProgramChoice({ chosen }: { chosen?: string }): ReactNode {
  const programs = usePrograms();
  return (
    <SearchMenu
      label="Search programs"
      startsOpen={chosen === undefined}
      trigger={
        <Button className="max-w-full">
          {chosen ? <ProgramName name={chosen} /> : 'Choose a program'}
          <ChevronsUpDown className="size-3.5 text-faint" />
        </Button>
      }
      find={(query) =>
        searchPrograms(programs, query)
          .filter(isUsableOnceSetUp)
          .map(({ reference }) => ({ value: reference, content: <ProgramName name={reference} /> }))
      }
      onPick={(program) => replaceRoute({ page: 'compare', program })}
    />
  );
}

function ProgramName({ name }: { name: string }): ReactNode {
  return (
    <>
      <ProgramIcon size="sm" name={name} />
      <span className="truncate">{name}</span>
    </>
  );
}
