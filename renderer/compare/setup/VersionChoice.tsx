import type { ReactNode } from 'react';
import { Badge } from '../../ui/Badge';
import { shortHash } from '../../ui/format';
import { RelativeTime } from '../../ui/Time';
import { ChoiceList } from './ChoiceList';
import type { Version } from './versions';

type VersionChoiceProps = { versions: Version[]; chosen: string[]; onChange(chosen: string[]): void };

export function VersionChoice({ versions, ...choice }: VersionChoiceProps): ReactNode {
  const latest = versions.find(({ revision }) => revision);
  return (
    <ChoiceList label="Revisions" items={versions} {...choice}>
      {(version) => (
        <>
          {version.revision && (
            <span className="font-mono text-muted text-xs">{shortHash(version.revision.commit)}</span>
          )}
          <span className="truncate">{version.title}</span>
          {version === latest && <Badge tone="accent">Latest</Badge>}
          <span className="ml-auto shrink-0 text-faint text-xs">
            {version.revision && <RelativeTime time={version.revision.publishedAt} />}
            {version.isUnchanged && 'Same as the latest'}
          </span>
        </>
      )}
    </ChoiceList>
  );
}
