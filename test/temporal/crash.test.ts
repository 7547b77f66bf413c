import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'vitest';
import type { TemporalServer } from '#shared/contract/engines';
import type { Run, StartRequest } from '#shared/contract/runs';
import {
  type Audit,
  countKill,
  crashTest,
  createAudit,
  type Lane,
  type Moment,
  resolutionOf,
  type Tally,
} from '../crash-trial';
import { noProcessIn } from '../crashing';
import { ROOT } from '../environment';
import { tempFolder } from '../files';
import { testHost } from '../host';
import { logOf } from '../runs';
import { clientOf, flagsFor, newQueue, operatorOf, ownServer, spawnWorker } from './team';

/** After a kill, Temporal waits this long for the effect or the workflow task that the worker had. Raise it on a busy machine. */
const PATIENCE_MS = Number(process.env.REPERTOIRE_LEASE_MS ?? 4_000);

/** A reply leads to the next effect sooner than a command starts, so the moments between them lie closer. */
const REPLY_SCALE = 1 / 4;

type Worker = Awaited<ReturnType<typeof spawnWorker>>;

/** One task queue and one working folder, with one worker at a time. */
async function openLane(server: TemporalServer, env: NodeJS.ProcessEnv, tally: Tally): Promise<Lane> {
  let host = await clientOf(server);
  const operator = operatorOf(server);
  const workdir = tempFolder();
  const args = [...flagsFor(server), '--blobs', server.blobs, '--ceiling', 'read,write,command', '--workdir', workdir];
  // A killed worker cannot remove its temporary files.
  const options = { home: tempFolder(), env: { ...env, TMPDIR: tempFolder() } };
  let worker: Worker | undefined;

  /** What Temporal's history says of a worker's part in a run. */
  async function partOf({ pid }: Worker, id: string) {
    const events = (await operator.getHandle(id).fetchHistory()).events ?? [];
    const started = events.filter((event) => {
      const task = event.workflowTaskStartedEventAttributes ?? event.activityTaskStartedEventAttributes;
      return task?.identity?.startsWith(`${pid}@`);
    });
    const timedOut = events.flatMap((event) => event.activityTaskTimedOutEventAttributes?.startedEventId ?? []);
    return {
      isServing: started.length > 0 && !events.at(-1)?.workflowExecutionCompletedEventAttributes,
      wasGivenUp: started.some(({ eventId }) => timedOut.some((startedId) => eventId?.equals(startedId))),
    };
  }

  async function kill(doomed: Worker) {
    await doomed.kill();
    await noProcessIn(workdir);
  }

  /** What a person would do next. */
  async function reply(run: Run, present: Worker) {
    const wait = run.waits.find(({ kind }) => kind !== 'timer');
    const call = { id: wait.runId, key: wait.key };
    if (wait.kind === 'signal') return host.runs.signal({ id: run.id, type: wait.type, idempotencyKey: wait.key });
    if (wait.kind === 'consent') return host.runs.consent({ ...call, decision: 'once' });
    if (wait.kind !== 'uncertain') return host.runs.answer({ ...call, answer: true });
    // On a busy machine Temporal may give up a worker that is only slow. Until it is gone, the log proves nothing.
    if (present.isAlive() && (await partOf(present, run.id)).wasGivenUp) {
      tally('slow workers');
      await kill(present);
    }
    const resolution = resolutionOf(wait, run);
    tally(`resolved as ${resolution.as}`);
    return host.runs.resolve({ ...call, ...resolution });
  }

  /** Attends to a run until it ends, which gives the run, or until its worker is dead. */
  async function attend(id: string, present: Worker, audit: Audit, onReply: () => void) {
    const died = present.ended.then(() => undefined);
    while (present.isAlive()) {
      const run = await Promise.race([host.runs.settled(id), died]);
      if (!run) return;
      await audit(host, run);
      if (run.finishedAt) return run;
      await reply(run, present);
      onReply();
    }
  }

  /** Lets one worker serve the run until its moment comes. Gives the run if that ends first. */
  async function serve(id: string, moments: Moment[], audit: Audit) {
    const [moment] = moments;
    const target = logOf({ workdir }).length + Math.max(moment?.effects ?? Infinity, 1);
    if (!worker?.isAlive()) worker = await spawnWorker(args, options);
    const present = worker;
    let [hasReplied, isOver] = [false, false];

    async function strike() {
      const isDue = () => logOf({ workdir }).length >= target || (hasReplied && moment?.effects === 0);
      while (!isOver && !isDue()) await delay(4);
      if (isOver) return;
      await delay(moment.effects > 0 ? moment.ms : moment.ms * REPLY_SCALE);
      if (!present.isAlive()) return;
      await kill(present);
      const { isServing } = await partOf(present, id);
      countKill(moments, isServing);
      if (!isServing) tally('kills that missed, and do not count');
    }

    const attending = attend(id, present, audit, () => (hasReplied = true)).finally(() => (isOver = true));
    const [run] = await Promise.all([attending, strike()]);
    present.throwIfFailed();
    return run;
  }

  async function finish({ id }: Run, moments: Moment[]) {
    const audit = createAudit();
    for (;;) {
      const run = await serve(id, moments, audit);
      if (run) return run;
      // A client whose query went to the dead worker would wait a minute for the answer.
      await host.close();
      host = testHost({ home: host.home });
    }
  }

  return async ({ path, after }, moments) => {
    writeFileSync(join(workdir, 'log.txt'), '');
    const request: StartRequest = { program: { path }, input: { task: 'Go' }, workdir, allow: ['write', 'command'] };
    const earlier = after && (await finish(await host.runs.start({ ...request, program: { path: after } }), []));
    return finish(
      await (earlier ? host.continuing.start({ ...request, id: earlier.id }) : host.runs.start(request)),
      moments,
    );
  };
}

crashTest({
  // Enough for a lane that begins with each of the programs.
  kills: 18,
  lanes: 8,
  async prepare(tally) {
    const { temporal } = await ownServer({ settings: { 'history.defaultWorkflowTaskTimeout': `"${PATIENCE_MS}ms"` } });
    const queue = () => newQueue({ address: temporal.address, blobs: tempFolder() });
    const preload = JSON.stringify(join(ROOT, 'test/temporal/quick-start.cjs'));
    const env = {
      REPERTOIRE_LEASE_MS: String(PATIENCE_MS),
      NODE_OPTIONS: `--max-semi-space-size=64 --require ${preload}`,
      WORKER_CACHE: join(tempFolder(), 'cache'),
      // Workflows run on the main thread, which spares each start two more copies of the SDK.
      TEMPORAL_DEBUG: '1',
    };
    const first = await spawnWorker(flagsFor(queue()), { env });
    expect(await first.kill('SIGTERM'), 'the exit of the worker that fills the cache').toBe(0);
    return () => openLane(queue(), env, tally);
  },
});
