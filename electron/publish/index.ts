import type { authoring } from '#shared/contract/authoring';
import type { Service } from '#shared/contract/procedure';
import type { Catalog } from '../catalog';
import { readProgram } from '../catalog/reading/read';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import { loadSnapshot } from '../store/snapshots';
import { createEditing } from './editing';
import { createGate, type Gate } from './gate';
import { changesOf, findRevision, historyOf, publishedHead } from './history';
import { createWorkspaces } from './workspaces';

export interface Authoring extends Service<typeof authoring> {
  /** Takes `{ format, source }`, so it also serves programs that exist only in memory. */
  gate: Gate;
}

export function createAuthoring(deps: Foundation & { formats: Formats; catalog: Catalog }): Authoring {
  const { db, home, formats, catalog } = deps;
  const gate = createGate(deps);
  return {
    ...createWorkspaces(deps),
    ...createEditing(deps),
    gate,
    async *test({ path }, signal) {
      yield* gate.test(await readProgram(formats, path), signal);
    },
    async *publish({ path, replace, expectedRevision }, signal) {
      const draft = await readProgram(formats, path);
      yield* gate.publish(draft, { replace, expectedRevision, workingCopy: draft.path }, signal);
    },
    history: async ({ name }) => ({
      ...historyOf(db, name, (await catalog.settled()).entries),
      head: await publishedHead(home, name),
    }),
    changes: ({ name, commit }) => changesOf(db, name, commit),
    async *restore({ name, commit, expectedRevision }, signal) {
      const { revision } = findRevision(db, name, commit);
      const { format, source } = loadSnapshot(db, revision.snapshot);
      const options = {
        replace: true,
        expectedRevision,
        register: !revision.tested,
        message: `Restore ${name} to ${revision.commit.slice(0, 7)}`,
        provenance: `restored from ${revision.commit}`,
      };
      yield* gate.publish({ format: formats.get(format), source }, options, signal);
    },
  };
}
