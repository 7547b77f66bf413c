import { type ChangeEvent, type ReactNode, useState } from 'react';
import { type McpServer, mcpServer } from '#shared/contract/tools';
import { client } from '../../api/client';
import { Field } from '../../ui/Field';
import { FormDialog } from '../../ui/FormDialog';
import { Input, Select, Textarea } from '../../ui/Input';
import { type Secret, SecretFields } from './SecretFields';

type Entries = { name: string; transport: string; command: string; args: string; url: string };
type Control = { value: string; onChange(event: ChangeEvent<{ value: string }>): void };

const entriesOf = (server?: McpServer): Entries => ({
  name: '',
  transport: 'stdio',
  command: '',
  url: '',
  ...server,
  args: server?.transport === 'stdio' ? server.args.join('\n') : '',
});

/** Adds a server, or changes `server`. */
export function ServerDialog({ server, onClose }: { server?: McpServer; onClose(): void }): ReactNode {
  const [entries, setEntries] = useState(entriesOf(server));
  const [secrets, setSecrets] = useState<Secret[]>([]);
  const isCommand = entries.transport === 'stdio';
  const bind = (key: keyof Entries): Control => ({
    value: entries[key],
    onChange: (event) => setEntries({ ...entries, [key]: event.target.value }),
  });

  async function save(): Promise<void> {
    const args = entries.args.split('\n').filter(Boolean);
    const { data, error } = mcpServer.safeParse({ ...entries, command: entries.command.trim(), args });
    if (error) throw new Error(error.issues.map(({ message }) => message).join(' '));
    if (!server && (await client.tools.servers()).some(({ name }) => name === data.name)) {
      throw new Error(`There is already a server named ${data.name}. Choose another name.`);
    }
    const named = Object.fromEntries(secrets.map(({ name, value }) => [name.trim(), value]));
    await client.tools.addServer({ server: data, secrets: named });
  }

  return (
    <FormDialog
      title={server ? `Change ${server.name}` : 'Add an MCP server'}
      description={server ? 'Its old secrets are dropped, so enter them again.' : 'It is saved once it answers.'}
      action={server ? 'Save' : 'Add'}
      onSubmit={save}
      onClose={onClose}
    >
      <div className="grid grid-cols-2 gap-3">
        <Field label="Name">
          {(control) => <Input {...control} {...bind('name')} required disabled={!!server} placeholder="notes" />}
        </Field>
        <Field label="Kind">
          {(control) => (
            <Select {...control} {...bind('transport')}>
              <option value="stdio">Command (stdio)</option>
              <option value="http">URL (streamable HTTP)</option>
            </Select>
          )}
        </Field>
      </div>
      {isCommand ? (
        <>
          <Field label="Command" hint="It runs outside the sandbox, with your files. Add only one that you trust.">
            {(control) => (
              <Input {...control} {...bind('command')} required placeholder="npx" className="font-mono text-xs" />
            )}
          </Field>
          <Field label="Arguments" optional hint="One on each line, with no quotes.">
            {(control) => <Textarea {...control} {...bind('args')} spellCheck={false} className="font-mono text-xs" />}
          </Field>
        </>
      ) : (
        <Field label="URL">
          {(control) => (
            <Input
              {...control}
              {...bind('url')}
              type="url"
              required
              placeholder="https://example.com/mcp"
              className="font-mono text-xs"
            />
          )}
        </Field>
      )}
      <SecretFields noun={isCommand ? 'environment variable' : 'header'} secrets={secrets} onChange={setSecrets} />
    </FormDialog>
  );
}
