import { useQueries, useQuery } from '@tanstack/react-query';
import fuzzysort from 'fuzzysort';
import { Plus, X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { api } from '../../api/client';
import { useHasProvider } from '../../chat/ModelButton';
import { modelList } from '../../settings/models/model-list';
import { Button } from '../../ui/Button';
import { CONNECT_MODEL } from '../../window/actions';
import { toggled } from './ChoiceList';
import { SearchMenu } from './SearchMenu';

export function ModelChoice({ chosen, onChange }: { chosen: string[]; onChange(models: string[]): void }): ReactNode {
  const toggle = (model: string): void => onChange(toggled(chosen, model));
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      {chosen.map((model) => (
        <span key={model} className="flex h-7 max-w-full items-center gap-0.5 rounded-md bg-active pr-0.5 pl-2.5">
          <span className="truncate">{model}</span>
          <Button size="sm" variant="ghost" icon={X} aria-label={`Remove ${model}`} onClick={() => toggle(model)} />
        </span>
      ))}
      {useHasProvider() === false ? (
        <Button onClick={CONNECT_MODEL.run}>{CONNECT_MODEL.label}</Button>
      ) : (
        <ModelMenu
          trigger={<Button icon={Plus}>Add a model</Button>}
          except={chosen}
          onPick={(model) => model && toggle(model)}
        />
      )}
      {chosen.length === 0 && <span className="ml-1.5 text-faint text-xs">With none, the program uses its own.</span>}
    </div>
  );
}

type ModelMenuProps = {
  trigger: ReactElement;
  except?: string[];
  /** What to call a first choice that picks no model. */
  usual?: string;
  onPick(model?: string): void;
};

export function ModelMenu({ trigger, except = [], usual, onPick }: ModelMenuProps): ReactNode {
  const providers = useQuery(api.models.settings.queryOptions()).data?.providers.filter(({ connected }) => connected);
  const lists = useQueries({ queries: (providers ?? []).map(({ id }) => modelList(id)) });
  function find(query: string): string[] {
    const listed = (providers ?? []).flatMap(
      ({ id }, index) => lists[index]?.data?.map((name) => `${id}/${name}`) ?? [],
    );
    if (query === '') return usual ? [usual, ...listed] : listed;
    // A provider may serve a model that it does not list.
    const typed = /^\S+\/\S+$/.test(query) ? [query] : [];
    return [...new Set([...fuzzysort.go(query, listed).map(({ target }) => target), ...typed])];
  }
  return (
    <SearchMenu
      label="Search models"
      trigger={trigger}
      find={(query) =>
        find(query)
          .filter((model) => !except.includes(model))
          .map((value) => ({ value, content: <span className="truncate">{value}</span> }))
      }
      onPick={(value) => onPick(value === usual ? undefined : value)}
    />
  );
}
