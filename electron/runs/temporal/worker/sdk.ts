import { createRequire } from 'node:module';
import type * as WorkerSdk from '@temporalio/worker';
import { Failure, messageOf } from '#shared/failure';
import { devDependencies } from '../../../../package.json';
import { NOT_AWAKE } from '../protocol';

const PACKAGE = '@temporalio/worker';

type Loaded = { sdk: typeof WorkerSdk; workflowBundle: WorkerSdk.WorkflowBundle };

let loading: Promise<Loaded> | undefined;

/** `workflowsPath` is the build's bundle of the workflow folder. A process has only one runtime of the SDK. */
export function loadSdk(workflowsPath: string): Promise<Loaded> {
  loading ??= load(workflowsPath);
  return loading;
}

async function load(workflowsPath: string): Promise<Loaded> {
  const resolver = createRequire(workflowsPath);
  const sdk = requireSdk(resolver);
  const logger = new sdk.DefaultLogger('WARN', log);
  const filter = sdk.makeTelemetryFilterString({ core: 'WARN' });
  // No signals: the command decides when a worker stops.
  sdk.Runtime.install({ logger, shutdownSignals: [], telemetryOptions: { logging: { filter, forward: {} } } });
  // Linked here, and not in the build, so that it gets the very version of the SDK that will run it.
  const modules = createRequire(resolver.resolve(PACKAGE)).resolve.paths('@temporalio/workflow') ?? [];
  const workflowBundle = await sdk.bundleWorkflowCode({
    workflowsPath,
    payloadConverterPath: workflowsPath,
    workflowInterceptorModules: [workflowsPath],
    logger,
    webpackConfigHook: (config) => ({
      ...config,
      resolve: { ...config.resolve, modules: [...(config.resolve?.modules ?? []), ...modules] },
    }),
  });
  return { sdk, workflowBundle };
}

/** A program's failure is its run's result, and a payload near the limit is meant. Neither is the worker's trouble. */
const EXPECTED = /^(Workflow failed$|\[TMPRL1103\].*warning limit)/;

function log({ level, message, meta = {} }: WorkerSdk.LogEntry): void {
  // The client that sent such a query wakes the run and asks again.
  const isRefusedQuery = messageOf(meta.error ?? meta.failure).includes(NOT_AWAKE);
  if (EXPECTED.test(message) || isRefusedQuery) return;
  const parts = [new Date().toISOString(), level, meta.workflowId, message, meta.error && `(${messageOf(meta.error)})`];
  process.stderr.write(`${parts.filter(Boolean).join(' ')}\n`);
}

/** It has native code for every platform, so it is installed only where a worker runs. */
function requireSdk(resolver: NodeJS.Require): typeof WorkerSdk {
  try {
    return resolver(PACKAGE);
  } catch (error) {
    const remedy = `Install it beside Repertoire: npm install --global ${PACKAGE}@${devDependencies[PACKAGE]}`;
    throw new Failure('no_temporal_sdk', `A Temporal worker needs ${PACKAGE}. ${remedy}`, { trace: messageOf(error) });
  }
}
