import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import type { TemporalServer } from '#shared/contract/engines';
import type { Run, RunStatus } from '#shared/contract/runs';
import { Failure, isFailure, messageOf } from '#shared/failure';
import { type FileValue, filesIn } from '#shared/files';
import type { Json } from '#shared/json';
import type { Foundation } from '../../../foundation';
import { lineageOf, rootIdOf } from '../../core/records';
import { unfinishedRemoteIds } from '../../store/mirrors';
import { changeRun, countArrival, findRun, type RemoteQueue, type RunToStore, readRun } from '../../store/runs';
import { deliverSignalsAgain } from '../../store/signals';
import { showRun } from '../../views/reading';
import { openChoice } from '../choice';
import type { Link } from '../connection';
import { packSnapshot, sizeOf } from '../packing';
import { fileNeedsBlobs, folderQueue, INLINE, needsBlobs, usesFolder } from '../protocol';
import { settleServer } from '../server';
import type { Exchange } from './exchange';
import { noWorker } from './failures';
import { createCarrier } from './files';
import { createFollower, type Follower } from './follower';
import { openMirror } from './mirror';
import { fitsInOneStart } from './outbox';

/** How long a reader waits for the server before it makes do with the mirror. */
const PATIENCE_MS = 3_000;
/** How long whoever awaits a run bears with a server that is away. */
const OUTAGE_MS = 60_000;

/** The runs of this data folder that live on Temporal. An id may be that of any run; for a local one, nothing is done. */
export interface Remote {
  /** The server for a new run, or nothing for the local engine. */
  serverFor(engine: 'local' | TemporalServer | undefined): TemporalServer | undefined;
  /** Addresses a run to its server, if it has one. Throws when it could not travel there. */
  address(run: RunToStore, server: TemporalServer | undefined): RunToStore;
  /** The same for a run that has just been stored with a past, which has these files. */
  requireRoom(id: string, files: FileValue[]): void;
  /** Rejects unless the server answers. */
  reach(queue: RemoteQueue, onWarning?: (message: string) => void): Promise<void>;
  /** Hands a new run to its server. */
  submit(id: string): Promise<void>;
  /** Has a root run that was reopened start a new workflow. Call in that transaction, and then `submit`. */
  startOver(id: string): void;
  /** Lets `store` check and store a reply, and sends that on. Nothing is stored unless the server answers. */
  reply(id: string, content: Json, store: () => Promise<unknown>): Promise<void>;
  /** Before reading: updates this run's mirror, or all, as far as that is quick. */
  refresh(id?: string): Promise<void>;
  /** Updates every mirror now, as far as that is quick. Even a resident host's may be some seconds behind. */
  syncRemote(): Promise<void>;
  /** Resolves when the run has ended or needs someone. */
  settle(id: string): Promise<void>;
  /** Has a resident host follow every run that has not ended, once the current transaction is over. */
  lookSoon(): void;
  /** Tells every run that grants have changed. */
  regrant(): Promise<void>;
  describe(id: string): Run['remote'];
  close(): Promise<void>;
}

const AT_REST: readonly RunStatus[] = ['waiting', 'uncertain', 'interrupted'];

const isAboutWorkers = (error: unknown): boolean => isFailure(error, 'no_worker') || isFailure(error, 'worker_fault');

function requireWayFor([file]: FileValue[] = [], server?: TemporalServer): void {
  if (file && !server?.blobs) throw fileNeedsBlobs(file.name);
}

export function createRemote(deps: Foundation): Remote {
  const { db, events, resident } = deps;
  const choice = openChoice(deps);
  const mirror = openMirror(deps);
  const carrier = createCarrier(db, choice);
  const links = new Map<string, Promise<Link>>();
  const followers = new Map<string, Follower>();
  const watched = new Set<string>();
  const closer = new AbortController();
  const closing = closer.signal;
  setMaxListeners(0, closing);

  function linkTo(server: TemporalServer): Promise<Link> {
    closing.throwIfAborted();
    const apiKey = choice.apiKey(server);
    const key = JSON.stringify([server, apiKey]);
    const link = links.get(key) ?? import('../connection').then(({ openLink }) => openLink(server, apiKey));
    links.set(key, link);
    link.catch(() => links.delete(key));
    return link;
  }

  /** Nothing for a run that is local or has ended. */
  function followerOf(runId: string): Follower | undefined {
    const root = readRun(db, rootIdOf(readRun(db, runId)));
    const { id, remote, finishedAt } = root;
    if (!remote || finishedAt !== undefined) return void followers.delete(id);
    const exchange = async (): Promise<Exchange> =>
      (await import('./exchange')).createExchange({ db, mirror, carrier }, await linkTo(remote.server), id);
    const follower = followers.get(id) ?? createFollower({ db, mirror, closing }, id, exchange);
    followers.set(id, follower);
    return follower;
  }

  function look(): void {
    for (const id of closing.aborted ? [] : unfinishedRemoteIds(db)) {
      if (watched.has(id)) continue;
      watched.add(id);
      const hasEnded = (): boolean => {
        const run = findRun(db, id);
        return !run || run.finishedAt !== undefined;
      };
      void followerOf(id)
        ?.until(hasEnded, { awaited: false })
        .catch((error) => console.error(`Repertoire could not follow run ${id}. ${messageOf(error)}`))
        .finally(() => watched.delete(id) && followers.delete(id));
    }
  }

  const lookSoon = (): void => void (resident && setImmediate(look));
  const unsubscribe = events.subscribe(({ kind }) => kind === 'changed_elsewhere' && lookSoon());
  lookSoon();

  const patiently = (work: Promise<unknown>): Promise<unknown> =>
    Promise.race([work, delay(PATIENCE_MS, undefined, { ref: false })]);

  async function send(follower: Follower | undefined, what: string): Promise<void> {
    lookSoon();
    await follower?.push().catch((error) => {
      const outlook = `${what} is saved here, and will be sent when the run is next shown or followed.`;
      throw new Failure('not_sent', `${messageOf(error)} ${outlook}`);
    });
  }

  return {
    serverFor: (engine) => (engine === 'local' ? undefined : engine ? settleServer(engine) : choice.chosen()),
    lookSoon,
    describe: (id) => mirror.describe(readRun(db, id)),
    submit: (id) => send(followerOf(id), `Run ${id}`),

    startOver(id) {
      const root = readRun(db, id);
      if (!root.remote) return;
      if (!fitsInOneStart(db, root)) {
        const cause = `Its journal is larger than the ${INLINE.startBytes / 1024} KiB that can travel through Temporal.`;
        throw new Failure('needs_blobs', `Run ${id} cannot go on. ${cause} Run it again, with a shared blob folder.`);
      }
      deliverSignalsAgain(db, id);
      mirror.startOver(id);
    },

    requireRoom(id, files) {
      const root = readRun(db, id);
      if (!root.remote) return;
      requireWayFor(files, root.remote.server);
      if (fitsInOneStart(db, root)) return;
      throw needsBlobs(`"${root.program}" with what it reuses`, INLINE.startBytes, 'both the run and the workers');
    },

    address(run, server) {
      if (!server) return run;
      const { snapshot, input, graph, terms } = run;
      requireWayFor(run.files, server);
      const [packed, bytes] = packSnapshot(snapshot);
      if (!server.blobs && bytes.length + sizeOf([packed, input, graph, terms]) > INLINE.startBytes) {
        throw needsBlobs(`"${snapshot.name}" with its input`, INLINE.startBytes, 'both the run and the workers');
      }
      const taskQueue = usesFolder(terms.ceiling) ? folderQueue(server.taskQueue, terms.workdir) : server.taskQueue;
      return { ...run, remote: { server, taskQueue } };
    },

    async reach({ server, taskQueue }, onWarning) {
      const workers = await (await linkTo(server)).workers(taskQueue);
      if (workers.length === 0) onWarning?.(noWorker({ server, taskQueue }).message);
    },

    async reply(id, content, store) {
      const follower = followerOf(id);
      if (!follower) return void (await store());
      const server = readRun(db, id).remote?.server;
      requireWayFor(filesIn(content), server);
      if (!server?.blobs && sizeOf(content) > INLINE.valueBytes) {
        throw needsBlobs('This reply', INLINE.valueBytes, 'both the run and the workers');
      }
      await patiently(follower.sync()).catch((error) => {
        if (!isAboutWorkers(error)) throw error;
      });
      const { arrivals } = readRun(db, id);
      await store();
      const run = readRun(db, id);
      if (run.arrivals === arrivals) return;
      // Until the workflow has heard of it, nobody should take the run to be at rest.
      db.transaction(() => {
        for (const each of lineageOf(run))
          if (AT_REST.includes(readRun(db, each).status)) changeRun(db, each, { status: 'running' });
      });
      await send(follower, 'The reply');
    },

    async syncRemote() {
      await patiently(Promise.allSettled(unfinishedRemoteIds(db).map((id) => followerOf(id)?.sync())));
    },

    async refresh(id) {
      // A resident host follows them all the time.
      const ids = resident ? [] : id === undefined ? unfinishedRemoteIds(db) : [id];
      const behind = ids.flatMap((each) => followerOf(each) ?? []);
      // Catching up writes, and a reader never waits for another process's write.
      if (behind.length > 0 && db.isFree()) {
        const syncing = Promise.allSettled(behind.map(({ sync }) => sync()));
        // A large file that is given up on would never arrive.
        do await patiently(syncing);
        while (await carrier.finishCopying());
      }
      const run = id === undefined ? undefined : findRun(db, id);
      if (run?.remote && run.finishedAt !== undefined && db.isFree())
        await Promise.allSettled([carrier.collectResult(rootIdOf(run))]);
    },

    async settle(id) {
      let reachedAt = Date.now();
      function isAtRest(failure?: unknown): boolean {
        const isOutage = failure !== undefined && !isAboutWorkers(failure);
        if (!isOutage) reachedAt = Date.now();
        if (Date.now() - reachedAt > OUTAGE_MS) {
          throw new Failure(
            'temporal_unreachable',
            `${messageOf(failure)} Run ${id} is not lost: "repertoire runs resume ${id}" follows it again.`,
          );
        }
        const { finishedAt, status, waits } = showRun(db, id);
        const needsSomeone =
          status === 'interrupted' || (AT_REST.includes(status) && waits.some(({ kind }) => kind !== 'timer'));
        return finishedAt !== undefined || (needsSomeone && !isOutage);
      }
      await followerOf(id)?.until(isAtRest, { awaited: true });
    },

    async regrant() {
      const ids = unfinishedRemoteIds(db);
      for (const id of ids) countArrival(db, id);
      await patiently(Promise.allSettled(ids.map((id) => followerOf(id)?.push())));
    },

    async close() {
      closer.abort();
      unsubscribe();
      await Promise.allSettled([...links.values()].map(async (link) => (await link).close()));
      links.clear();
    },
  };
}
