import type { ReactNode } from 'react';
import { Button } from '../ui/Button';
import { usePrograms } from './catalog';
import { showProgram } from './Filters';
import { programMeant } from './names';

/** Leads from a Use that failed to the program's page, where the remedy is. */
export function ShowProgramButton({ name }: { name: string }): ReactNode {
  const program = programMeant(usePrograms(), name);
  return (
    <Button size="sm" onClick={() => showProgram(program?.id)}>
      {program ? 'Show the program' : 'Open Programs'}
    </Button>
  );
}
