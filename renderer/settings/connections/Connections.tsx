import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '../../api/client';
import { usePrograms } from '../../programs/catalog';
import { isStarter } from '../../programs/names';
import { Button } from '../../ui/Button';
import { Loaded } from '../../ui/States';
import { NoRows, Rows, SettingsSection } from '../Section';
import { ConnectionDialog } from './ConnectionDialog';
import { ConnectionRow, MissingRow } from './ConnectionRow';
import { type Service, Services } from './Services';

export function Connections(): ReactNode {
  const list = useQuery(api.connections.list.queryOptions());
  const offer = useQuery(api.connections.presets.queryOptions());
  const [adding, setAdding] = useState<{ name?: string; service?: Service }>();
  const missing = useMissing();
  return (
    <>
      <SettingsSection
        title="Connections"
        description="Programs call these APIs by name, and never hold the key."
        action={
          <Button icon={Plus} onClick={() => setAdding({})}>
            Add connection
          </Button>
        }
      >
        <Loaded query={list}>
          {(connections) => {
            const absent = missing.filter((name) => !connections.some((each) => each.name === name));
            return connections.length + absent.length === 0 ? (
              <NoRows>No connections yet. Choose a service below.</NoRows>
            ) : (
              <Rows>
                {absent.map((name) => (
                  <MissingRow key={name} name={name} onSetUp={() => setAdding({ name })} />
                ))}
                {connections.map((connection) => (
                  <ConnectionRow key={connection.name} connection={connection} />
                ))}
              </Rows>
            );
          }}
        </Loaded>
      </SettingsSection>
      <SettingsSection title="Services">
        <Loaded query={offer}>
          {({ presets }) => <Services presets={presets} onChoose={(service) => setAdding({ service })} />}
        </Loaded>
      </SettingsSection>
      {adding && <ConnectionDialog {...adding} onClose={() => setAdding(undefined)} />}
    </>
  );
}

/** The names of the connections that programs wait for. */
function useMissing(): string[] {
  // Nobody chose to have the starters, so what they lack is no fault to mend here.
  const missing = usePrograms()
    .filter((program) => !isStarter(program))
    .flatMap(({ obstacle }) => obstacle?.missing ?? []);
  return [...new Set(missing.filter(({ kind }) => kind === 'connection').map(({ name }) => name))].sort();
}
