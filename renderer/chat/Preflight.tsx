import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { UsableProgram } from '#shared/contract/catalog';
import type { RunOptions } from '#shared/run-options';
import { api } from '../api/client';
import { Button } from '../ui/Button';
import { Checkbox } from '../ui/Input';
import { Notice } from '../ui/Notice';
import { CONNECT_MODEL } from '../window/actions';
import { useHasProvider } from './ModelButton';

type Preflight = {
  notices: ReactNode;
  /** Under the working folder's field. */
  folderHint: string;
  /** What the submit button says, which is also what pressing it agrees to. */
  action: string;
  choices: RunOptions;
};

const ACTION_LABELS = { ready: 'Run', no_provider: 'Run anyway', offer_default: 'Run with the default model' };

/** What the user should know or decide before a run: a model that is not connected, a system with no sandbox. */
export function usePreflight(program?: UsableProgram): Preflight {
  const here = useLocalPreflight(program);
  const choice = useQuery(api.engines.choice.queryOptions()).data;
  if (choice?.engine !== 'temporal') return here;
  // Workers have their own models, sandbox and files.
  return {
    notices: <p className="text-faint text-xs">Runs on Temporal at {choice.server?.address}</p>,
    folderHint: 'A folder that the workers offer, by its path there.',
    action: ACTION_LABELS.ready,
    choices: {},
  };
}

/** The same for what runs on this computer whatever the engine. `replacesModels` says that its own are not used. */
export function useLocalPreflight(program?: UsableProgram, replacesModels = false): Preflight {
  const { description, abilities = [], needsSandbox = false } = program ?? {};
  const [unconfined, setUnconfined] = useState(false);
  const usesModel = !replacesModels && abilities.includes('model');
  const readiness = useQuery(
    api.models.readiness.queryOptions({ input: { named: description?.models ?? [] }, enabled: usesModel }),
  );
  const hasProvider = useHasProvider();
  const checks = useQuery(
    api.system.doctor.queryOptions({ staleTime: Number.POSITIVE_INFINITY, enabled: needsSandbox }),
  );
  const model = (usesModel && readiness.data) || ({ state: 'ready' } as const);
  const noSandbox = needsSandbox && checks.data?.find(({ id, ok }) => id === 'sandbox' && !ok);
  const notices = (
    <>
      {model.state !== 'ready' && (
        <Notice
          tone="warning"
          title={model.state === 'no_provider' && 'This program needs a model'}
          action={
            <Button size="sm" onClick={CONNECT_MODEL.run}>
              Connect a model
            </Button>
          }
        >
          {model.state === 'no_provider' && !hasProvider ? 'None is connected yet.' : model.message}
        </Notice>
      )}
      {noSandbox && (
        <Notice
          tone="warning"
          title="This program needs a sandbox"
          action={
            <Button size="sm" busy={checks.isFetching} onClick={() => checks.refetch()}>
              Check again
            </Button>
          }
        >
          {noSandbox.detail} {noSandbox.remedy}
          <Checkbox
            className="mt-2 text-fg"
            checked={unconfined}
            onChange={(event) => setUnconfined(event.target.checked)}
          >
            Run this program unconfined, with full access to my files and network
          </Checkbox>
        </Notice>
      )}
    </>
  );
  return {
    notices,
    folderHint: 'The program cannot reach files outside it.',
    action: ACTION_LABELS[model.state],
    choices: { useDefaultModel: model.state === 'offer_default', unconfined },
  };
}
