import { useQuery } from '@tanstack/react-query';
import { Ellipsis, Globe, Pencil, Plus, SquareTerminal, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { McpServer, McpTool } from '#shared/contract/tools';
import { api, client } from '../../api/client';
import { Badge } from '../../ui/Badge';
import { Button } from '../../ui/Button';
import { ConfirmDialog } from '../../ui/Dialog';
import { formatCount } from '../../ui/format';
import { Menu, MenuItem } from '../../ui/Menu';
import { ErrorNotice } from '../../ui/Notice';
import { Loaded } from '../../ui/States';
import { NoRows, Row, Rows, SettingsSection } from '../Section';
import { ServerDialog } from './ServerDialog';

export function McpServers(): ReactNode {
  const query = useQuery(api.tools.servers.queryOptions());
  const [adding, setAdding] = useState(false);
  return (
    <SettingsSection
      title="MCP servers"
      description="Programs can call their tools, after asking you."
      action={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          Add server
        </Button>
      }
    >
      <Loaded query={query}>
        {(servers) =>
          servers.length === 0 ? (
            <NoRows>No servers yet. Add a command to start, or the address of one that is running.</NoRows>
          ) : (
            <Rows>
              {servers.map((server) => (
                <ServerRow key={server.name} server={server} />
              ))}
            </Rows>
          )
        }
      </Loaded>
      {adding && <ServerDialog onClose={() => setAdding(false)} />}
    </SettingsSection>
  );
}

/** Its address or command line, with its plain variables. */
function describe(server: McpServer): string {
  const variables = Object.entries(server.variables ?? {});
  if (server.transport === 'http') return [server.url, ...variables.map((pair) => pair.join(': '))].join(' · ');
  return [...variables.map((pair) => pair.join('=')), server.command, ...server.args].join(' ');
}

function ServerRow({ server }: { server: McpServer }): ReactNode {
  const { name } = server;
  const [dialog, setDialog] = useState<'change' | 'remove'>();
  const close = (): void => setDialog(undefined);
  const tools = useQuery(api.tools.serverTools.queryOptions({ input: { name } }));
  const Icon = server.transport === 'http' ? Globe : SquareTerminal;
  return (
    <Row
      label={name}
      icon={<Icon className="text-faint" />}
      badge={
        tools.isError ? <Badge tone="danger">Failing</Badge> : tools.data && <Badge tone="success">Connected</Badge>
      }
      detail={<span className="font-mono">{describe(server)}</span>}
      below={tools.isError ? <ErrorNotice error={tools.error} /> : tools.data && <ToolList tools={tools.data} />}
    >
      <Button size="sm" busy={tools.isFetching} onClick={() => tools.refetch()}>
        Test
      </Button>
      <Menu trigger={<Button size="sm" variant="ghost" icon={Ellipsis} aria-label={`More for ${name}`} />}>
        <MenuItem icon={Pencil} onSelect={() => setDialog('change')}>
          Change…
        </MenuItem>
        <MenuItem icon={Trash2} danger onSelect={() => setDialog('remove')}>
          Remove…
        </MenuItem>
      </Menu>
      {dialog === 'change' && <ServerDialog server={server} onClose={close} />}
      {dialog === 'remove' && (
        <ConfirmDialog
          title={`Remove ${name}?`}
          description="Its secrets are deleted, and programs can no longer call its tools."
          action="Remove"
          danger
          onConfirm={() => client.tools.removeServer({ name })}
          onClose={close}
        />
      )}
    </Row>
  );
}

function ToolList({ tools }: { tools: McpTool[] }): ReactNode {
  return (
    <details className="-mt-1.5 ml-7 text-xs">
      <summary className="w-fit disclosure text-muted">{formatCount(tools.length, 'tool')}</summary>
      <dl className="wrap-anywhere">
        {tools.map(({ name, description }) => (
          <div key={name} className="mt-1.5">
            <dt className="font-mono">{name}</dt>
            <dd className="line-clamp-2 text-faint">{description}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
