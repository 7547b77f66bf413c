import { useQuery } from '@tanstack/react-query';
import { FileQuestion } from 'lucide-react';
import { type ComponentProps, type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Edit, FileContents } from '#shared/contract/authoring';
import { api } from '../../api/client';
import { Button } from '../../ui/Button';
import { Code } from '../../ui/Code';
import { Dialog } from '../../ui/Dialog';
import { Notice } from '../../ui/Notice';
import { EmptyState, Loaded } from '../../ui/States';
import { CodeEditor } from './CodeEditor';
import { type FileAddress, setEdit } from './edits';

/** How often the file on screen is read again, since another program may write it at any time. */
const DISK_CHECK_MS = 2_000;

type FilePaneProps = FileAddress &
  Pick<ComponentProps<typeof CodeEditor>, 'diagnostics' | 'reveal' | 'states'> & {
    edit?: Edit;
    onDiskChange(): void;
  };

export function FilePane({ path, file, edit, onDiskChange, ...editor }: FilePaneProps): ReactNode {
  const address = { path, file };
  const query = useQuery(
    api.authoring.readFile.queryOptions({ input: address, refetchInterval: DISK_CHECK_MS, gcTime: 0 }),
  );
  useChange(query.data?.version, onDiskChange);
  return (
    <Loaded query={query}>
      {(disk) => {
        const text = edit?.text ?? disk.text;
        if (text === null) return <EmptyState icon={FileQuestion} title="This file is not text" />;
        const basedOn = edit ? edit.basedOn : disk.version;
        return (
          <>
            {edit && basedOn !== disk.version && text !== disk.text && (
              <Conflict address={address} edit={edit} disk={disk} />
            )}
            <CodeEditor
              {...editor}
              {...address}
              text={text}
              onChange={(typed) => setEdit(address, typed === disk.text ? null : { text: typed, basedOn })}
            />
          </>
        );
      }}
    </Loaded>
  );
}

/** Calls `onChange` when a value that was known becomes another. */
function useChange(value: unknown, onChange: () => void): void {
  const known = useRef(value);
  const announce = useEffectEvent(onChange);
  useEffect(() => {
    if (known.current !== undefined && known.current !== value) announce();
    known.current = value;
  }, [value]);
}

function Conflict({ address, edit, disk }: { address: FileAddress; edit: Edit; disk: FileContents }): ReactNode {
  const [looking, setLooking] = useState(false);
  const isGone = disk.version === null;
  const choices = (
    <>
      {!isGone && (
        <Button size="sm" variant="ghost" onClick={() => setLooking(true)}>
          Show
        </Button>
      )}
      <Button size="sm" onClick={() => setEdit(address, null)}>
        Discard mine
      </Button>
      <Button size="sm" onClick={() => setEdit(address, { ...edit, basedOn: disk.version })}>
        Keep mine
      </Button>
    </>
  );
  return (
    <>
      <Notice
        tone="warning"
        className="m-2 mb-0"
        title={isGone ? 'Deleted on disk' : 'Changed on disk'}
        action={choices}
      />
      {looking && (
        <Dialog wide title={`${address.file} on disk`} onClose={() => setLooking(false)}>
          <Code text={disk.text ?? 'It is no longer text.'} language={address.file} lineNumbers />
        </Dialog>
      )}
    </>
  );
}
