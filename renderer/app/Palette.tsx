import { keepPreviousData, useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { Command } from 'cmdk';
import fuzzysort from 'fuzzysort';
import { type LucideIcon, MessageSquare, Search } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import type { ProgramSummary } from '#shared/contract/catalog';
import { foldForSearch } from '#shared/search';
import { api } from '../api/client';
import { opener } from '../chat/chats';
import { useIsFavorite, usePrograms } from '../programs/catalog';
import { showProgram } from '../programs/Filters';
import { ObstacleBadge } from '../programs/ObstacleBadge';
import { ProgramIcon } from '../programs/ProgramIcon';
import { searchPrograms } from '../programs/search';
import { Modal } from '../ui/Dialog';
import { Kbd } from '../ui/Kbd';
import { hasModifier, isComposing } from '../ui/keyboard';
import type { Action } from '../window/actions';
import { navigate } from '../window/navigation';
import { closeOverlay } from '../window/overlay';
import { ACTIONS, perform } from './actions';

const MOST_PROGRAMS = 30;
const MOST_CHATS = 6;

const OFFERED = Object.values<Action>(ACTIONS).filter((action) => action !== ACTIONS.palette);

type Entry = Omit<Action, 'icon'> & { id: string; icon?: LucideIcon; program?: ProgramSummary };

function programEntry(program: ProgramSummary): Entry {
  const run = (): void =>
    program.usable ? void opener.openForm({ name: program.reference }) : showProgram(program.id);
  return { id: `program ${program.id}`, label: program.reference, program, run };
}

function useGroups(query: string): [string, Entry[]][] {
  const all = usePrograms();
  const isFavorite = useIsFavorite();
  const { data: chats = [] } = useQuery(
    api.chats.list.queryOptions({ input: query ? { search: query } : {}, placeholderData: keepPreviousData }),
  );
  const programs = query
    ? searchPrograms(all, query).slice(0, MOST_PROGRAMS)
    : all.toSorted((a, b) => Number(isFavorite(b)) - Number(isFavorite(a))).slice(0, 5);
  const actions = query ? fuzzysort.go(query, OFFERED, { key: 'label' }).map(({ obj }) => obj) : OFFERED;
  const groups: [string, Entry[]][] = [
    ['Programs', programs.map(programEntry)],
    ['Actions', actions.map((action) => ({ ...action, id: action.label }))],
  ];
  // Typing the start of an action's name means that action, however many programs mention the word.
  const startsWithQuery = (text = ''): boolean => foldForSearch(text).startsWith(foldForSearch(query));
  if (startsWithQuery(actions[0]?.label) && !startsWithQuery(programs[0]?.name)) groups.reverse();
  const chatEntries = chats
    .slice(0, MOST_CHATS)
    .map(({ id, title }) => ({ id, label: title, icon: MessageSquare, run: () => navigate({ page: 'chat', id }) }));
  groups.push(['Chats', chatEntries]);
  return groups.filter(([, entries]) => entries.length > 0);
}

export function Palette(): ReactNode {
  const [query, setQuery] = useState('');
  const [selectedId, setSelectedId] = useState('');
  const groups = useGroups(query.trim());
  const entries = groups.flatMap(([, members]) => members);
  const selected = entries.find(({ id }) => id === selectedId) ?? entries[0];

  function handleKey(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !hasModifier(event) || isComposing(event) || !selected?.program) return;
    event.preventDefault();
    closeOverlay();
    showProgram(selected.program.id);
  }

  return (
    <Modal onClose={closeOverlay} aria-describedby={undefined} className="w-160 overflow-hidden rounded-xl">
      <Dialog.Title className="sr-only">Command palette</Dialog.Title>
      <Command
        loop
        label="Search programs, chats and actions"
        shouldFilter={false}
        vimBindings={false}
        value={selected?.id ?? ''}
        onValueChange={setSelectedId}
        onKeyDown={handleKey}
        className="flex min-h-0 flex-col"
      >
        <div className="flex items-center gap-2.5 border-b px-4">
          <Search className="text-faint" />
          <Command.Input
            value={query}
            onValueChange={setQuery}
            placeholder="Search programs, chats and actions"
            className="h-12 flex-1 text-base outline-none"
          />
        </div>
        <Command.List className="max-h-96 scroll-py-2 overflow-y-auto px-1.5 pb-1.5">
          <Command.Empty className="p-8 text-center text-muted">Nothing matches.</Command.Empty>
          {groups.map(([heading, members]) => (
            <Command.Group
              key={heading}
              heading={<p className="px-2.5 pt-2.5 pb-1 font-medium text-faint text-xs">{heading}</p>}
            >
              {members.map((entry) => (
                <Item key={entry.id} entry={entry} />
              ))}
            </Command.Group>
          ))}
        </Command.List>
        <div className="flex h-9 shrink-0 items-center justify-end gap-1.5 border-t bg-sunken px-4 text-faint text-xs">
          {selected?.program?.usable ? (
            <>
              Use <Kbd keys="enter" className="mr-2" /> Show details <Kbd keys="mod+enter" />
            </>
          ) : (
            <>
              Open <Kbd keys="enter" />
            </>
          )}
        </div>
      </Command>
    </Modal>
  );
}

function Item({ entry }: { entry: Entry }): ReactNode {
  const { id, icon: Icon, label, program, key } = entry;
  return (
    <Command.Item
      value={id}
      onSelect={() => perform(entry)}
      className="flex h-9 select-none items-center gap-2.5 rounded-md px-2.5 aria-selected:bg-active"
    >
      {Icon && <Icon className="mx-px text-muted" />}
      {program && <ProgramIcon size="sm" name={program.name} usable={program.usable} />}
      <span className={clsx('truncate', program && 'min-w-32')}>{label}</span>
      <span className="flex-1 truncate text-faint">{program?.path ?? program?.summary}</span>
      {program && <ObstacleBadge program={program} />}
      {/* A browser keeps some of these keys for itself. */}
      {key && window.repertoire && <Kbd keys={`mod+${key}`} />}
    </Command.Item>
  );
}
