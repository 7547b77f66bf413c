import type { EditorState } from '@codemirror/state';
import clsx from 'clsx';
import { FlaskConical, ListChecks, PanelLeft, Play, Upload } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { GateJob, Workspace } from '#shared/contract/authoring';
import { useAction } from '../../api/action';
import { client } from '../../api/client';
import { Button, IconButton } from '../../ui/Button';
import { hasModifier } from '../../ui/keyboard';
import { PageHeader } from '../../ui/Page';
import { Tooltip } from '../../ui/Tooltip';
import { navigate } from '../../window/navigation';
import { PublishDialog } from '../gate/PublishDialog';
import { useGate } from '../gate/use-gate';
import { PublishedBadge } from '../PublishedBadge';
import { BehindNotice } from './Behind';
import { type Edits, saveEdits } from './edits';
import { FileActions, NewFileButton } from './FileActions';
import { FilePane } from './FilePane';
import { FileTree } from './FileTree';
import { useOpenFile } from './open-file';
import { Panel } from './Panel';
import { ProgramMenu } from './ProgramMenu';
import { StrandedNotice } from './Stranded';
import { TryPane } from './trying/TryPane';
import { useTry } from './trying/use-try';
import { useValidation } from './validation';

type EditorProps = { workspace: Workspace; edits: Edits; reload(): Promise<unknown> };

export function Editor({ workspace, edits, reload }: EditorProps): ReactNode {
  const { path, name } = workspace;
  const validation = useValidation(workspace, edits);
  const diagnostics = validation.problems;
  const saveAll = (): Promise<unknown> => saveEdits(path).then(reload);
  const gate = useGate(path, saveAll);
  const trying = useTry(workspace, saveAll);
  const [chosenTab, setTab] = useState<string>();
  const tab = chosenTab ?? (gate.job ? 'output' : 'problems');
  // A run beside the code takes the room of the list of files, unless that is asked for.
  const [keepsFiles, setKeepsFiles] = useState(false);
  const [states] = useState(() => new Map<string, EditorState>());

  // A file that is gone from the disk stays for as long as it has unsaved text.
  const files = [...new Set([...workspace.files, ...edits.keys()])].sort((a, b) => a.localeCompare(b));
  const { file, at, choose } = useOpenFile(name, files, [...edits.keys()][0]);

  const refresh = (): Promise<unknown> => Promise.all([reload(), validation.renew()]);
  const save = useAction({ mutationFn: () => saveEdits(path) });
  const validate = useAction({ mutationFn: refresh, onMutate: () => setTab('problems') });
  const update = useAction({
    mutationFn: () => saveEdits(path).then(() => client.authoring.update({ path })),
    onMutate: gate.dismiss,
    onSuccess: ({ conflicts }) => showAfterChange(conflicts[0] ?? file),
  });
  useWindowEvent('focus', refresh);
  useWindowEvent('keydown', (event) => {
    const act = hasModifier(event) && shortcutFor(event);
    if (!act) return;
    event.preventDefault();
    act();
  });

  function shortcutFor({ key, repeat, target }: KeyboardEvent): (() => void) | undefined {
    if (key.toLowerCase() === 's') return save.mutate;
    // In a form or a field, this key submits that.
    const isTaken = target instanceof Element && target.closest('form, input, [role=dialog]');
    return key === 'Enter' && !repeat && !isTaken ? trying.start : undefined;
  }

  async function showAfterChange(next?: string): Promise<void> {
    await refresh();
    choose(next);
  }

  function start(goal: GateJob['goal']): void {
    setTab('output');
    gate.start(goal);
  }

  return (
    <>
      <PageHeader
        title={name}
        parent={{ label: 'Author', onClick: () => navigate({ page: 'authoring' }) }}
        detail={<PublishedBadge {...workspace} />}
      >
        <Button icon={ListChecks} busy={validate.isPending} onClick={() => validate.mutate()}>
          Validate
        </Button>
        <Tooltip content="Run it with the last input, reusing what has not changed" shortcut="mod+enter">
          <Button grants icon={Play} busy={trying.isStarting} onClick={() => trying.start()}>
            Try
          </Button>
        </Tooltip>
        <Button
          icon={FlaskConical}
          busy={gate.busyWith === 'test'}
          disabled={gate.busyWith === 'publish'}
          onClick={() => start('test')}
        >
          Test
        </Button>
        <Button
          grants
          variant="primary"
          icon={Upload}
          busy={gate.busyWith === 'publish'}
          disabled={gate.busyWith === 'test'}
          onClick={() => start('publish')}
        >
          Publish
        </Button>
        <ProgramMenu workspace={workspace} onTryWithInput={() => trying.openTab('input')} />
      </PageHeader>
      <div className="shrink-0 space-y-2 border-b p-2 empty:hidden">
        <StrandedNotice path={path} />
        <BehindNotice workspace={workspace} update={update} />
      </div>
      <div className="flex min-h-0 flex-1">
        <div
          className={clsx(
            'flex w-46 shrink-0 flex-col border-r',
            trying.isOpen ? !keepsFiles && 'max-2xl:hidden' : 'xl:w-56',
          )}
        >
          <div className="flex h-9 shrink-0 items-center justify-between pr-1.5 pl-3">
            <h2 className="font-medium text-faint text-xs">Files</h2>
            <NewFileButton path={path} onChanged={showAfterChange} />
          </div>
          <FileTree {...{ files, edits, diagnostics }} current={file} onOpen={(next) => choose(next)} />
        </div>
        <div className="flex min-w-0 flex-1 flex-col">
          <div className="flex h-9 shrink-0 items-center gap-0.5 border-b pr-2.5 pl-3">
            {trying.isOpen && (
              <IconButton
                size="sm"
                icon={PanelLeft}
                label="Show the files"
                aria-pressed={keepsFiles}
                className="mr-1 -ml-1.5 aria-pressed:bg-active 2xl:hidden"
                onClick={() => setKeepsFiles(!keepsFiles)}
              />
            )}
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
              reveal={at}
              onDiskChange={refresh}
            />
          </div>
          <Panel
            {...{ tab, validation, workspace, gate }}
            isEdited={edits.size > 0}
            onTab={setTab}
            onOpen={(problem) => files.includes(problem.file) && choose(problem.file, { ...problem })}
          />
        </div>
        {trying.isOpen && <TryPane workspace={workspace} trying={trying} />}
      </div>
      {gate.proposal && (
        <PublishDialog
          proposal={gate.proposal}
          onPublish={gate.publish}
          onUpdate={workspace.behind && (() => update.mutate())}
          onClose={gate.dismiss}
        />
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
