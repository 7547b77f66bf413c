import type { ReactNode } from 'react';
import type { Ability } from '#shared/abilities';
import type { Proposal, PublishWarning } from '#shared/contract/authoring';
import { ABILITY_INFO } from '../../ui/Abilities';
import { Badge } from '../../ui/Badge';
import { FileChanges } from '../../ui/Diff';
import { shortHash } from '../../ui/format';
import { Notice } from '../../ui/Notice';
import { Section } from '../../ui/Page';

/** What publishing would do. `children` stand between the abilities and the code. */
export function ProposalView({ proposal, children }: { proposal: Proposal; children?: ReactNode }): ReactNode {
  const { replaces, changes, abilities, gained, warnings } = proposal;
  return (
    <div className="space-y-4">
      <Warnings warnings={warnings} />
      <Section title="Abilities">
        <AbilityList abilities={abilities} gained={replaces ? gained : []} />
      </Section>
      {children}
      <Section title={replaces ? `Changes from ${shortHash(replaces)}` : 'Files'}>
        {changes.length === 0 ? <p className="text-muted">No file changes.</p> : <FileChanges changes={changes} />}
      </Section>
    </div>
  );
}

export function Warnings({ warnings }: { warnings: PublishWarning[] }): ReactNode {
  return warnings.map(({ code, message }) => (
    <Notice key={code} tone="warning">
      {message}
    </Notice>
  ));
}

export function AbilityList({ abilities, gained }: { abilities: Ability[]; gained: Ability[] }): ReactNode {
  if (abilities.length === 0) return <p className="text-muted">None. It works only on its input.</p>;
  return (
    <ul className="space-y-1.5">
      {abilities.map((ability) => {
        const { icon: Icon, label, detail } = ABILITY_INFO[ability];
        return (
          <li key={ability} className="flex items-center gap-2">
            <Icon className="size-3.5 text-muted" />
            <span className="font-medium">{label}</span>
            {gained.includes(ability) && <Badge tone="warning">New</Badge>}
            <span className="min-w-0 text-muted">{detail}</span>
          </li>
        );
      })}
    </ul>
  );
}
