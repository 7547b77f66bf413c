import type { authoring, GateEvent } from '#shared/contract/authoring';
import type { Service } from '#shared/contract/procedure';
import type { BuildOptions, TestOptions } from '#shared/formats/format';
import type { Catalog } from '../catalog';
import type { Publication } from '../catalog/published/publications';
import type { Draft } from '../catalog/reading/read';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import { loadSnapshot } from '../store/snapshots';
import { createEditing } from './editing';
import { createGate, type Gate } from './gate';
import { changesOf, findRevision, historyOf, publishedHead } from './history';
import { createJobs } from './jobs';
import { withOutput } from './output';
import type { RecordedTests } from './recorded-tests';
import { createUnsaved } from './unsaved';
import { createWorkspaces } from './workspaces';

export interface Authoring extends Service<typeof authoring> {
  /** Takes `{ format, source }`, so it also serves programs that exist only in memory. */
  gate: Gate;
  testWith(
    request: Parameters<Authoring['test']>[0],
    options: Omit<BuildOptions, 'onOutput'>,
  ): AsyncGenerator<GateEvent, void>;
  close(): Promise<void>;
}

export function createAuthoring(
  deps: Foundation & { formats: Formats; catalog: Catalog; recorded: RecordedTests },
): Authoring {
  const { db, home, formats, catalog } = deps;
  const gate = createGate(deps);
  const jobs = createJobs(deps);

  function draftOf({ snapshot }: Publication): Draft {
    const { format, source } = loadSnapshot(db, snapshot);
    return { format: formats.get(format), source };
  }

  const service: Authoring = {
    ...createWorkspaces(deps),
    ...createEditing(deps),
    ...createUnsaved(deps),
    gate,
    update: async ({ path }) => (await import('./update')).updateWorkingCopy(deps, path),
    async *testWith({ path, update, workdir }, options) {
      const record = (told: TestOptions) => deps.recorded.update(path, { ...told, workdir });
      const updated = update ? yield* withOutput(record, options.signal) : undefined;
      for await (const event of gate.test(await catalog.read(path), options))
        yield event.kind === 'done' && updated ? { ...event, updated } : event;
    },
    test: (request, signal) => service.testWith(request, { signal }),
    async propose({ path }) {
      const draft = await catalog.read(path);
      return gate.propose(draft, draft.path);
    },
    async *publish({ path, replace, expectedRevision, expectedDigest }, signal) {
      const draft = await catalog.read(path);
      yield* gate.publish(draft, { replace, expectedRevision, expectedDigest, workingCopy: draft.path }, signal);
    },
    history: async ({ name }) => ({
      ...historyOf(db, name, (await catalog.settled()).entries),
      head: await publishedHead(home, name),
    }),
    changes: ({ name, commit }) => changesOf(deps, name, commit),
    proposeRestore: async ({ name, commit }) => gate.propose(draftOf(findRevision(db, name, commit).revision)),
    async *restore({ name, commit, expectedRevision }, signal) {
      const { revision } = findRevision(db, name, commit);
      const options = {
        replace: true,
        expectedRevision,
        register: !revision.tested,
        message: `Restore ${name} to ${revision.commit.slice(0, 7)}`,
        built: loadSnapshot(db, revision.snapshot),
        provenance: `restored from ${revision.commit}`,
      };
      yield* gate.publish(draftOf(revision), options, signal);
    },
    async startJob(request) {
      if (request.action === 'test') jobs.start(request.path, 'test', (signal) => service.test(request, signal));
      else if (request.action === 'publish')
        jobs.start(request.path, 'publish', (signal) => service.publish(request, signal));
      else jobs.start(request.name, 'publish', (signal) => service.restore(request, signal));
    },
    job: async ({ subject }) => jobs.find(subject),
    cancelJob: async ({ subject }) => jobs.cancel(subject),
    close: jobs.close,
  };
  return service;
}
