import { basename } from 'node:path';
import type { EvalColumn } from '#shared/contract/evals';
import type { StartRequest } from '#shared/contract/runs';
import type { Snapshot } from '#shared/formats/format';

type Asked = { program: StartRequest['program']; snapshot: Snapshot };

const referenceOf = ({ program }: Asked): string => ('path' in program ? program.path : program.name);

/** From the briefest way to call a program to the most telling. */
const NAMINGS: ((asked: Asked) => string)[] = [
  ({ program }) => {
    if ('path' in program) return basename(program.path);
    return program.workingCopy
      ? `${program.name} (working copy)`
      : program.name.replace(/(@[0-9a-f]{7})[0-9a-f]{33}$/, '$1');
  },
  (asked) => referenceOf(asked).split(/[\\/]/).slice(-2).join('/'),
  referenceOf,
];

const areDistinct = (labels: string[]): boolean => new Set(labels).size === labels.length;

/** Each program on each model. A label holds only what differs between them. */
export function columnsOf(programs: Asked[], models: string[]): EvalColumn[] {
  const namings = NAMINGS.map((naming) => programs.map(naming));
  const names = namings.find(areDistinct) ?? namings[0] ?? [];
  const seen = new Map<string, number>();
  return programs.flatMap((asked, index) =>
    (models.length > 0 ? models : [undefined]).map((model) => {
      const parts = [(programs.length > 1 || models.length < 2) && names[index], models.length > 1 && model];
      const label = parts.filter(Boolean).join(' · ');
      const count = (seen.get(label) ?? 0) + 1;
      seen.set(label, count);
      const { name: program, digest, revision } = asked.snapshot;
      return {
        label: count > 1 ? `${label} (${count})` : label,
        program,
        reference: referenceOf(asked),
        digest,
        revision,
        model,
      };
    }),
  );
}
