// Where "always allow" is kept.
import type { GrantKeeper, Wait } from '#shared/contract/runs';
import type { TriggerAddress } from '#shared/contract/triggers';
import type { Database } from '../store/database';
import type { Grant } from './core/consent';
import { rootIdOf } from './core/records';
import { storeGrant } from './store/grants';
import { readRun, readTerms } from './store/runs';

/** What runs need of the triggers that start them. */
export interface TriggerGrants {
  /** Whether the trigger still exists, and starts this code in this folder. */
  stillStarts(trigger: TriggerAddress, run: { snapshotId: string; workdir: string }): boolean;
  /** Call within a transaction. */
  add(trigger: TriggerAddress, grant: Grant): void;
}

export interface Keepers {
  /** Says of a request for consent what would keep its grant. */
  explain(wait: Wait): Wait;
  /** Grants what this run asks for until its root ends, or `always` as far as anything can keep that. */
  grant(runId: string, need: Grant, span: 'run' | 'always'): void;
}

type Keeper = { kind: GrantKeeper; digest?: string; trigger?: TriggerAddress };

export function createKeepers(db: Database, triggers: TriggerGrants): Keepers {
  function keeperOf(runId: string): Keeper | undefined {
    // The asker's, since a child that was picked from the catalog is no part of its root's code.
    const { standing, workdir } = readTerms(db, runId);
    if (standing) return { kind: 'program', digest: standing };
    const { trigger, snapshotId } = readRun(db, rootIdOf(readRun(db, runId)));
    return trigger && triggers.stillStarts(trigger, { snapshotId, workdir }) ? { kind: 'trigger', trigger } : undefined;
  }

  return {
    explain: (wait) =>
      wait.kind === 'consent' && !wait.cap && !wait.held ? { ...wait, keeper: keeperOf(wait.runId)?.kind } : wait,
    grant(runId, need, span) {
      const { id, program } = readRun(db, rootIdOf(readRun(db, runId)));
      const { digest, trigger } = (span === 'always' && keeperOf(runId)) || {};
      storeGrant(db, { program, ...(digest ? { digest } : { runId: id }) }, need);
      if (trigger) triggers.add(trigger, need);
    },
  };
}
