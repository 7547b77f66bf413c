import type { EditorState } from '@codemirror/state';
import { FlaskConical, ListChecks, Upload } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { Workspace } from '#shared/contract/authoring';
import type { Diagnostic } from '#shared/formats/format';
import { useAction } from '../../api/action';
import { likelyMainFile } from '../../programs/SourceFiles';
import { Button } from '../../ui/Button';
import { hasModifier } from '../../ui/keyboard';
import { PageHeader } from '../../ui/Page';
import { Tooltip } from '../../ui/Tooltip';
import { navigate } from '../../window/navigation';
import { ReplaceDialog } from '../gate/ReplaceDialog';
import { useGate } from '../gate/use-gate';
import { PublishedBadge } from '../PublishedBadge';
import type { Position } from './CodeEditor';
import { saveEdits, useEdits } from './edits';
import { FileActions, NewFileButton } from './FileActions';
import { FilePane } from './FilePane';
import { FileTree } from './FileTree';
import { Panel } from './Panel';
import { ProgramMenu } from './ProgramMenu';
import { useValidation } from './validation';

const NO_DIAGNOSTICS: Diagnostic[] = [];

export function Editor({ workspace, reload }: { workspace: Workspace; reload(): Promise<unknown> }): ReactNode {
  const { path, name, published } = workspace;
  const edits = useEdits(path);
  const validation = useValidation(path, edits);
  const diagnostics = validation.data?.diagnostics ?? NO_DIAGNOSTICS;
  const gate = useGate(workspace, { start: () => setTab('output'), published: reload });
  const [tab, setTab] = useState(gate.job ? 'output' : 'problems');
  const [states] = useState(() => new Map<string, EditorState>());
  const [chosen, choose] = useState<{ file?: string; at?: Position }>({ file: [...edits.keys()][0] });

  // A file that is gone from the disk stays for as long as it has unsaved text.
  const files = [...new Set([...workspace.files, ...edits.keys()])].sort((a, b) => a.localeCompare(b));
  const file = files.find((candidate) => candidate === chosen.file) ?? likelyMainFile(files) ?? '';

  const refresh = (): Promise<unknown> => Promise.all([reload(), validation.refetch()]);
  const save = useAction({ mutationFn: () => saveEdits(path) });
  const validate = useAction({ mutationFn: refresh, onMutate: () => setTab('problems') });
  useWindowEvent('focus', refresh);
  useWindowEvent('keydown', (event) => {
    if (!hasModifier(event) || event.key.toLowerCase() !== 's') return;
    event.preventDefault();
    save.mutate();
  });

  async function showAfterChange(next?: string): Promise<void> {
    await refresh();
    choose({ file: next });
  }

  return (
    <>
      <PageHeader
        title={name}
        parent={{ label: 'Author', onClick: () => navigate({ page: 'authoring' }) }}
        detail={<PublishedBadge revision={published} />}
      >
        <Button icon={ListChecks} busy={validate.isPending} onClick={() => validate.mutate()}>
          Validate
        </Button>
        <Button
          icon={FlaskConical}
          busy={gate.busyWith === 'test'}
          disabled={gate.busyWith === 'publish'}
          onClick={() => gate.start('test')}
        >
          Test
        </Button>
        <Button
          variant="primary"
          icon={Upload}
          busy={gate.busyWith === 'publish'}
          disabled={gate.busyWith === 'test'}
          onClick={() => gate.start('publish')}
        >
          Publish
        </Button>
        <ProgramMenu workspace={workspace} />
      </PageHeader>
      <div className="flex min-h-0 flex-1">
        <div className="flex w-46 shrink-0 flex-col border-r xl:w-56">
          <div className="flex h-9 shrink-0 items-center justify-between pr-1.5 pl-3">
            <h2 className="font-medium text-faint text-xs">Files</h2>
            <NewFileButton path={path} onChanged={showAfterChange} />
          </div>
          <FileTree {...{ files, edits, diagnostics }} current={file} onOpen={(next) => choose({ file: next })} />
        </div>
        <div className="flex min-w-0 flex-1 flex-col">
          <div className="flex h-9 shrink-0 items-center gap-0.5 border-b pr-2.5 pl-3">
            <h2 className="flex-1 truncate font-mono text-muted text-xs">{file}</h2>
            {edits.size === 0 ? (
              <span className="mr-2 text-faint text-xs">Saved</span>
            ) : (
              <Tooltip content="Save all files" shortcut="mod+s">
                <Button size="sm" className="mr-1.5" busy={save.isPending} onClick={() => save.mutate()}>
                  Save
                </Button>
              </Tooltip>
            )}
            <FileActions
              path={path}
              file={file}
              isEdited={edits.has(file)}
              isMain={file === workspace.mainFile}
              onChanged={showAfterChange}
            />
          </div>
          <div className="flex min-h-0 flex-1 flex-col">
            <FilePane
              key={file}
              {...{ path, file, diagnostics, states }}
              edit={edits.get(file)}
              reveal={chosen.file === file ? chosen.at : undefined}
              onDiskChange={refresh}
            />
          </div>
          <Panel
            {...{ tab, validation }}
            job={gate.job}
            onTab={setTab}
            onOpen={(problem) => files.includes(problem.file) && choose({ file: problem.file, at: { ...problem } })}
            onReview={() => gate.start('publish')}
          />
        </div>
      </div>
      {gate.replacement && (
        <ReplaceDialog {...gate.replacement} onConfirm={() => gate.answer(true)} onClose={() => gate.answer(false)} />
      )}
    </>
  );
}

function useWindowEvent<Name extends keyof WindowEventMap>(
  name: Name,
  on: (event: WindowEventMap[Name]) => void,
): void {
  const handle = useEffectEvent(on);
  useEffect(() => {
    const listener = (event: WindowEventMap[Name]): void => handle(event);
    window.addEventListener(name, listener);
    return () => window.removeEventListener(name, listener);
  }, [name]);
}
