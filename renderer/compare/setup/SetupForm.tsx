import { skipToken, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { EvalRequest } from '#shared/contract/evals';
import { stringifyJson } from '#shared/json';
import { useAction } from '../../api/action';
import { api, client } from '../../api/client';
import { useDraft } from '../../api/drafts';
import { useLocalPreflight } from '../../chat/Preflight';
import { DollarsInput } from '../../ui/DollarsInput';
import { Field } from '../../ui/Field';
import { FolderField } from '../../ui/FolderField';
import { Form } from '../../ui/form/SchemaForm';
import { Checkbox } from '../../ui/Input';
import { addressOf } from '../../window/address';
import { currentVisit, replaceRoute } from '../../window/navigation';
import type { Occasion } from '../places';
import { Segments } from '../Segments';
import { type CasesFile, CasesFileField } from './CasesFileField';
import { CheckFields } from './CheckFields';
import { ModelChoice } from './ModelChoice';
import { Part, Parts } from './Part';
import { PastRuns } from './PastRuns';
import { ProgramChoice } from './ProgramChoice';
import { usePlan } from './plan';
import { StartBar } from './StartBar';
import { type Choices, NO_HABITS, requestOf, type Setup } from './setup';
import { VersionChoice } from './VersionChoice';
import type { Version } from './versions';

const SOURCES: { id: Choices['source']; label: string }[] = [
  { id: 'runs', label: 'Past runs' },
  { id: 'file', label: 'A file' },
];

type SetupFormProps = {
  occasion: Occasion & { program: string };
  /** What the program's runs call it. */
  name: string;
  versions: Version[];
  suggested: Choices;
};

export function SetupForm({ occasion, name, versions, suggested }: SetupFormProps): ReactNode {
  const address = addressOf({ page: 'compare', ...occasion });
  const [habits, setHabits] = useDraft(`compare:${occasion.program}`, NO_HABITS);
  const [choices, setChoices, dropChoices] = useDraft<Partial<Choices>>(`compare:${address}`, {});
  const [file, setFile, dropFile] = useDraft<CasesFile | null>(`compare:${address}:file`, null);
  const keep = (change: Partial<typeof habits>): void => setHabits((now) => ({ ...now, ...change }));
  const choose = (change: Partial<Choices>): void => setChoices((now) => ({ ...now, ...change }));
  const setup: Setup = { ...habits, ...suggested, ...choices, file };
  const fromRuns = setup.source === 'runs';

  const newest = versions.find(({ id }) => setup.versions.includes(id));
  const usable = useQuery(api.catalog.use.queryOptions({ input: newest?.program ?? skipToken })).data;
  const preflight = useLocalPreflight(usable, setup.models.length > 0);
  const { request: asked, lacks } = requestOf(setup, versions);
  const request = asked && { ...asked, ...preflight.choices };
  const { plan, error } = usePlan(request, fromRuns ? undefined : file?.id);
  const start = useAction({
    mutationFn: async (sent: EvalRequest) => {
      const visit = currentVisit();
      const { id } = await client.evals.start(sent);
      if (visit === currentVisit()) replaceRoute({ page: 'comparison', id });
      dropChoices();
      dropFile();
    },
    meta: { inline: true },
  });

  const refusal = start.error && stringifyJson(start.variables) === stringifyJson(request ?? null) ? start.error : null;

  return (
    <Form
      aria-label="New comparison"
      className="flex min-h-0 flex-1 flex-col"
      onSubmit={() => request && !start.isPending && start.mutate(request)}
    >
      <Parts>
        <Part title="Program">
          <ProgramChoice chosen={occasion.program} />
          {preflight.notices}
        </Part>
        <Part title="Revisions" hint="Each runs on each model.">
          <VersionChoice versions={versions} chosen={setup.versions} onChange={(ids) => choose({ versions: ids })} />
        </Part>
        <Part title="Models">
          <ModelChoice chosen={setup.models} onChange={(models) => keep({ models })} />
        </Part>
        <Part
          title="Cases"
          hint={
            fromRuns ? 'A run gives its input, and its output as the baseline.' : 'Inputs, each with its own checks.'
          }
        >
          <Segments
            label="Cases from"
            options={SOURCES}
            value={setup.source}
            onChange={(source) => choose({ source })}
          />
          {fromRuns ? (
            <PastRuns program={name} chosen={setup.runs} onChange={(runs) => choose({ runs })} />
          ) : (
            <CasesFileField file={file} inputSchema={usable?.description.inputSchema} onChange={setFile} />
          )}
        </Part>
        <Part title="Checks" hint="Made on every output.">
          <CheckFields checks={setup.checks} judge={setup.judge} hasPastRuns={fromRuns} onChange={keep} />
        </Part>
        <Part title="Limits" hint="It stops at the budget, and you can then raise it.">
          <div className="grid grid-cols-[auto_minmax(0,1fr)] gap-4 pt-1">
            <Field label="Budget" optional>
              {(control) => (
                <DollarsInput
                  {...control}
                  placeholder="No limit"
                  className="w-36"
                  value={setup.budget}
                  onChange={(event) => keep({ budget: event.target.value })}
                />
              )}
            </Field>
            <Field label="Folder to copy" optional>
              {(control) => (
                <FolderField
                  {...control}
                  placeholder={fromRuns ? 'That of each past run' : 'An empty one'}
                  value={setup.workdir}
                  onChange={(workdir) => keep({ workdir })}
                />
              )}
            </Field>
          </div>
          {(setup.readsNetwork || usable?.abilities.includes('network')) && (
            <Checkbox checked={setup.readsNetwork} onChange={(event) => keep({ readsNetwork: event.target.checked })}>
              Let trials read from the network
            </Checkbox>
          )}
        </Part>
      </Parts>
      <StartBar
        {...{ plan, lacks }}
        error={error ?? refusal}
        action={preflight.choices.useDefaultModel ? 'Start with the default model' : 'Start'}
        busy={start.isPending}
      />
    </Form>
  );
}
