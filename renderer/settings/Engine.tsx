import { useQuery } from '@tanstack/react-query';
import { Laptop, RefreshCw, Server } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { EngineChoice, TemporalServer } from '#shared/contract/engines';
import { shellWord } from '#shared/shell-word';
import { TEMPORAL_DEFAULTS } from '#shared/temporal-defaults';
import { useAction } from '../api/action';
import { api } from '../api/client';
import { Badge } from '../ui/Badge';
import { Button } from '../ui/Button';
import { Code } from '../ui/Code';
import { ErrorNotice } from '../ui/Notice';
import { Loaded, Loading } from '../ui/States';
import { NoRows, Row, Rows, SettingsSection } from './Section';
import { TemporalDialog } from './TemporalDialog';

export function Engine(): ReactNode {
  const choice = useQuery(api.engines.choice.queryOptions());
  return (
    <>
      <SettingsSection title="Engine" description="Where new runs go. A run stays where it started.">
        <Loaded query={choice}>{(chosen) => <Choices choice={chosen} />}</Loaded>
      </SettingsSection>
      {choice.data?.engine === 'temporal' && choice.data.server && <Workers server={choice.data.server} />}
    </>
  );
}

function Choices({ choice }: { choice: EngineChoice }): ReactNode {
  const [editing, setEditing] = useState(false);
  const chooseLocal = useAction(api.engines.chooseLocal.mutationOptions());
  const { engine, server } = choice;
  const inUse = <Badge tone="success">In use</Badge>;
  const remote = engine === 'temporal' && server;
  return (
    <>
      <Rows>
        <Row
          label="This computer"
          icon={<Laptop className="text-muted" />}
          badge={!remote && inUse}
          detail="Needs no server. Runs go on while Repertoire is open."
        >
          {remote && (
            <Button busy={chooseLocal.isPending} onClick={() => chooseLocal.mutate(undefined)}>
              Use this computer
            </Button>
          )}
        </Row>
        <Row
          label="Temporal"
          icon={<Server className="text-muted" />}
          badge={remote && inUse}
          detail={
            remote
              ? `${remote.address} · namespace ${remote.namespace} · task queue ${remote.taskQueue}`
              : 'Runs go to your team’s workers, and go on when this computer is closed.'
          }
        >
          <Button onClick={() => setEditing(true)}>{remote ? 'Edit…' : 'Connect…'}</Button>
        </Row>
      </Rows>
      {editing && <TemporalDialog choice={choice} onClose={() => setEditing(false)} />}
    </>
  );
}

function Workers({ server }: { server: TemporalServer }): ReactNode {
  const { data: workers, error, isFetching, refetch } = useQuery(api.engines.workers.queryOptions());
  return (
    <SettingsSection
      title="Workers"
      description="Those seen in the last few minutes. They use their own model keys."
      action={
        <Button icon={RefreshCw} busy={isFetching} onClick={() => refetch()}>
          Check again
        </Button>
      }
    >
      {error ? (
        <ErrorNotice title="Runs cannot start" error={error} />
      ) : !workers ? (
        <Loading />
      ) : workers.length > 0 ? (
        <Rows>
          {workers.map((name) => (
            <Row key={name} label={name} icon={<Server className="text-faint" />} />
          ))}
        </Rows>
      ) : (
        <>
          <NoRows>No worker is running, so runs will wait. Start one on any machine that reaches the server:</NoRows>
          <Code wrap text={workerCommand(server)} />
        </>
      )}
    </SettingsSection>
  );
}

function workerCommand({ address, namespace, taskQueue, tls }: TemporalServer): string {
  const words = ['--temporal', address];
  if (namespace !== TEMPORAL_DEFAULTS.namespace) words.push('--namespace', namespace);
  if (taskQueue !== TEMPORAL_DEFAULTS.taskQueue) words.push('--task-queue', taskQueue);
  if (tls) words.push('--tls');
  return `repertoire worker ${words.map(shellWord).join(' ')}`;
}
