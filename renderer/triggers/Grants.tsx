import type { ReactNode } from 'react';
import type { Ability } from '#shared/abilities';
import { Checkbox } from '../ui/Input';

const GRANTS: Partial<Record<Ability, string>> = {
  write: 'Change files in the working folder',
  command: 'Run commands in the sandbox',
  network: 'Reach the web and MCP tools',
};

/** Those of a program's abilities that need consent. */
export const grantable = (abilities: Ability[]): Ability[] => abilities.filter((ability) => ability in GRANTS);

type Props = { abilities: Ability[]; allow: Ability[]; onChange(allow: Ability[]): void };

export function Grants({ abilities, allow, onChange }: Props): ReactNode {
  const offered = grantable(abilities);
  if (offered.length === 0) return null;
  return (
    <fieldset className="space-y-1.5">
      <legend className="font-medium">Allow without asking</legend>
      {offered.map((ability) => (
        <Checkbox
          key={ability}
          checked={allow.includes(ability)}
          onChange={({ target }) =>
            onChange(target.checked ? [...allow, ability] : allow.filter((each) => each !== ability))
          }
        >
          {GRANTS[ability]}
        </Checkbox>
      ))}
      <p className="text-faint text-xs">For this trigger alone. A run that needs more waits under Needs you.</p>
    </fieldset>
  );
}
