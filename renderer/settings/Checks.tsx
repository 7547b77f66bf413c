import { useQuery } from '@tanstack/react-query';
import { CircleCheck, RefreshCw, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Check } from '#shared/contract/system';
import { api } from '../api/client';
import { Button } from '../ui/Button';
import { ErrorNotice } from '../ui/Notice';
import { Loaded } from '../ui/States';
import { Row, Rows, SettingsSection } from './Section';

export function Checks(): ReactNode {
  const doctor = useQuery(api.system.doctor.queryOptions());
  const database = useQuery(api.storage.check.queryOptions());
  return (
    <SettingsSection
      title="Checks"
      description="What Repertoire and its programs need from this computer."
      action={
        <Button
          icon={RefreshCw}
          busy={doctor.isFetching || database.isFetching}
          onClick={() => Promise.all([doctor.refetch(), database.refetch()])}
        >
          Check again
        </Button>
      }
    >
      <Loaded query={doctor}>
        {(checks) => (
          <Rows>
            {checks.map((check) => (
              <CheckRow key={check.id} check={check} />
            ))}
            {database.data && <CheckRow check={database.data} />}
          </Rows>
        )}
      </Loaded>
      <ErrorNotice error={database.error} />
    </SettingsSection>
  );
}

function CheckRow({ check: { label, ok, detail, remedy } }: { check: Check }): ReactNode {
  const icon = ok ? (
    <CircleCheck role="img" aria-label="Passed" className="text-success" />
  ) : (
    <TriangleAlert role="img" aria-label="Needs attention" className="text-warning" />
  );
  const below = remedy && <p className="ml-7 whitespace-pre-wrap text-muted wrap-anywhere">{remedy}</p>;
  return <Row label={label} icon={icon} detail={detail} below={below} />;
}
