import { useQuery } from '@tanstack/react-query';
import { FileQuestion } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ProgramDetail } from '#shared/contract/catalog';
import { api } from '../api/client';
import { Code } from '../ui/Code';
import { CopyButton } from '../ui/CopyButton';
import { Select } from '../ui/Input';
import { EmptyState, Loaded } from '../ui/States';

type SourceFilesProps = { program: ProgramDetail; chosen?: string; onChoose(path: string): void };

export function SourceFiles({ program: { id, name, files }, chosen, onChoose }: SourceFilesProps): ReactNode {
  const path = files.find((file) => file === chosen) ?? likelyMainFile(name, files);
  const query = useQuery(
    api.catalog.readFile.queryOptions({ input: { id, path: path ?? '' }, enabled: path !== undefined }),
  );
  if (path === undefined) return <EmptyState icon={FileQuestion} title="Its files cannot be read" />;
  return (
    <div className="flex h-full flex-col gap-2.5 p-5 pt-3">
      <div className="flex items-center justify-between gap-2">
        <Select
          aria-label="File"
          className="min-w-56 font-mono text-xs"
          value={path}
          onChange={(event) => onChoose(event.target.value)}
        >
          {files.map((file) => (
            <option key={file}>{file}</option>
          ))}
        </Select>
        {query.data?.text && <CopyButton text={query.data.text} label="Copy file" />}
      </div>
      <Loaded query={query}>
        {({ text }) =>
          text === null ? (
            <EmptyState icon={FileQuestion} title="This file is not text" />
          ) : (
            <Code key={path} text={text} language={path} lineNumbers className="min-h-0" />
          )
        }
      </Loaded>
    </div>
  );
}

/** The one that is named after the program, or else the first file at the top that is no manifest, manual or test. */
export function likelyMainFile(name: string, files: string[]): string | undefined {
  const program = files.find((file) => file.startsWith(`${name}.program.`));
  return program ?? files.find((file) => !/\/|^[_.]|\.(md|toml|txt)$|\.(test|task)\./.test(file)) ?? files[0];
}
