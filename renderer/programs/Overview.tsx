import { FileQuestion } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ProgramDetail } from '#shared/contract/catalog';
import { asText, type JsonSchema } from '#shared/json';
import { ProgramCap } from '../settings/models/ProgramCap';
import { Badge } from '../ui/Badge';
import { Diagnostics } from '../ui/Diagnostics';
import { nounFor, type Shape, shapeOf } from '../ui/form/shape';
import { Markdown } from '../ui/Markdown';
import { Section } from '../ui/Page';
import { EmptyState } from '../ui/States';
import { AccessList } from './Access';

export function Overview({
  program,
  onOpenFile,
}: {
  program: ProgramDetail;
  onOpenFile(path: string): void;
}): ReactNode {
  const { description, diagnostics, servers = [] } = program;
  if (!description && diagnostics.length === 0)
    return program.obstacle?.code === 'no_python' ? null : (
      <EmptyState icon={FileQuestion} title="Its files cannot be read" />
    );
  return (
    <div className="max-w-3xl space-y-6 p-5">
      {diagnostics.length > 0 && (
        <Section title="Problems">
          <div className="overflow-hidden rounded-lg border">
            <Diagnostics diagnostics={diagnostics} onOpen={({ file }) => onOpenFile(file)} />
          </div>
        </Section>
      )}
      {description && (
        <>
          <Section title="Inputs">
            <Inputs schema={description.formSchema ?? description.inputSchema} />
          </Section>
          <Section title="What it can do">
            <AccessList access={program} none="It uses no files, commands, network or model." />
          </Section>
          {program.abilities.includes('model') && (
            <Section title="Spending cap">
              <ProgramCap program={program.name} />
            </Section>
          )}
          <Names title="MCP servers it uses" names={servers} />
          <Names title="Programs it calls" names={description.dependencies} />
          {description.readme && (
            <Section title="README">
              <Markdown text={description.readme} className="rounded-lg border p-4" />
            </Section>
          )}
        </>
      )}
    </div>
  );
}

function Names({ title, names }: { title: string; names: string[] }): ReactNode {
  if (names.length === 0) return null;
  return (
    <Section title={title}>
      <div className="flex flex-wrap gap-1">
        {names.map((name) => (
          <Badge key={name}>{name}</Badge>
        ))}
      </div>
    </Section>
  );
}

function Inputs({ schema }: { schema: JsonSchema }): ReactNode {
  const root = shapeOf(schema);
  const members = root.kind === 'object' ? root.members() : [{ name: 'input', shape: root }];
  if (members.length === 0) return <p className="text-muted">It takes no input.</p>;
  return (
    <ul className="divide-y rounded-lg border">
      {members.map(({ name, shape }) => (
        <li key={name} className="px-3 py-2">
          <p className="flex flex-wrap items-baseline gap-x-2">
            <code className="font-medium font-mono text-xs">{name}</code>
            <span className="text-faint text-xs">{describeShape(shape)}</span>
          </p>
          <p className="text-muted empty:hidden">{shape.description ?? shape.title}</p>
        </li>
      ))}
    </ul>
  );
}

function describeShape(shape: Shape): string {
  const kind = nounFor(shape);
  if (shape.default !== undefined && shape.default !== '') return `${kind} · default ${asText(shape.default)}`;
  return `${kind} · ${shape.required && !shape.nullable ? 'required' : 'optional'}`;
}
