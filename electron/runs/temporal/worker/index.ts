import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { TemporalServer } from '#shared/contract/engines';
import type { Programs } from '#shared/formats/loaded';
import { realFolder } from '../../../base/paths';
import type { Formats } from '../../../formats';
import type { Foundation } from '../../../foundation';
import type { Tools } from '../../../tools';
import { notingLapses } from '../../store/sign-ins';
import { blobCodec } from '../blobs';
import { connectionOptions } from '../connection';
import { folderQueue } from '../protocol';
import { workersFolder } from '../server';
import { admitting } from './admission';
import { createCodeRunner } from './code';
import type { Policy, WorkerContext } from './context';
import { effects, HEARTBEAT_MS } from './effects';
import { loadSdk } from './sdk';
import { signIns } from './sign-ins';

/** How long effects may go on when the worker is told to stop: finishing beats being uncertain. */
const GRACE_MS = 20_000;

export interface WorkerSettings extends Policy {
  server: TemporalServer;
  /** The working folders that it offers. */
  workdirs: string[];
  /** The bundle of workflow code. That of the payload converter lies beside it. */
  workflowsPath: string;
}

export type WorkerDeps = Pick<Foundation, 'env' | 'db' | 'platform'> & {
  formats: Formats;
  tools: Tools;
  programs: Programs;
};

export interface RunningWorker {
  taskQueues: string[];
  /** Resolves once it has stopped as it was told to, and rejects if it broke down. */
  ended: Promise<void>;
  stop(): Promise<void>;
}

export async function startWorker(
  deps: WorkerDeps,
  { server, workdirs, workflowsPath, ...policy }: WorkerSettings,
  apiKey: string | undefined,
): Promise<RunningWorker> {
  const { env, db, formats, programs } = deps;
  const tools = notingLapses(deps);
  const folders = new Map(
    workdirs.map((typed) => [folderQueue(server.taskQueue, workersFolder(typed)), realFolder(typed)]),
  );
  const { sdk, workflowBundle } = await loadSdk(workflowsPath);
  const connection = await sdk.NativeConnection.connect(connectionOptions(server, apiKey));
  const code = createCodeRunner(formats);
  const payloadConverterPath = join(dirname(workflowsPath), 'payloads.cjs');
  const empty = realpathSync(mkdtempSync(join(tmpdir(), 'repertoire-worker-')));
  const taskQueues = [server.taskQueue, ...folders.keys()];

  const workers = await Promise.all(
    taskQueues.map((taskQueue) => {
      const place = { workdir: folders.get(taskQueue) ?? empty, hasFolder: folders.has(taskQueue) };
      const context: WorkerContext = {
        ...policy,
        ...place,
        env,
        tools,
        programs,
        blobs: server.blobs,
      };
      return sdk.Worker.create({
        ...{ connection, namespace: server.namespace, taskQueue, workflowBundle },
        activities: { ...admitting(context), ...effects(context), ...signIns(db), ...code.activities(context) },
        dataConverter: { payloadConverterPath, payloadCodecs: [blobCodec(server.blobs)] },
        shutdownGraceTime: GRACE_MS,
        maxHeartbeatThrottleInterval: HEARTBEAT_MS,
        // A run whose worker has gone moves to another after this long.
        stickyQueueScheduleToStartTimeout: '2s',
      });
    }),
  );

  function shutDown(): void {
    for (const worker of workers) if (worker.getState() === 'RUNNING') worker.shutdown();
  }

  async function run(): Promise<void> {
    const results = await Promise.allSettled(workers.map((worker) => worker.run().finally(shutDown)));
    await code.close();
    await connection.close();
    rmSync(empty, { recursive: true, force: true });
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }

  const ended = run();
  return {
    taskQueues,
    ended,
    stop() {
      shutDown();
      return ended;
    },
  };
}
