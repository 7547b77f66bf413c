import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import type { Host } from '#host/host';
import type { Run } from '#shared/contract/runs';
import { catalogHost, within } from '../catalog';
import { tempFolder, writeFiles } from '../files';
import { type MockProvider, startMockProvider } from '../mock-provider';
import { logOf, settle } from '../runs';
import { pinPrograms, runPinnedPrograms } from './pinned-programs';
import { WAITING_RUNS, type WaitingRun } from './waiting-runs';

/** Runs are left on one fixed day and opened on the next: their timers are due, and no process is past its limit. */
const LEFT_AT = new Date('2025-01-06T09:00:00Z');
const OPENED_AT = new Date('2025-01-07T09:00:00Z');

/** Beside the data folder: each waiting run by its name, as the version that made it showed it. */
export const SHOWN = 'shown.json';

type Folder = Awaited<ReturnType<typeof openFolder>>;
type Shown = Awaited<ReturnType<typeof shown>>;

export async function openFolder(root: string, now = OPENED_AT) {
  vi.useRealTimers().useFakeTimers({ now, toFake: ['Date'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const model = await startMockProvider();
  onTestFinished(model.close);
  return { root, model, host: catalogHost({ home: join(root, 'home'), env: model.env() }) };
}

/** As a script that reads doubles sees it, since versions differ in how they hold a large integer. */
const asJson = <Value>(value: Value): Value =>
  JSON.parse(JSON.stringify(value, (_, member) => (typeof member === 'bigint' ? Number(member) : member)));

/** A run, with its own and its descendants' finished steps in full. */
async function shown({ runs }: Host, rootId: string) {
  const steps = [];
  const ids = [rootId];
  for (const id of ids) {
    for (const { number, childRunId, finishedAt } of await runs.steps({ id, limit: 1000 })) {
      if (childRunId) ids.push(childRunId);
      if (finishedAt) steps.push({ id, step: await runs.step({ id, number }) });
    }
  }
  return asJson({ run: await runs.show({ id: rootId }), steps });
}

/** Says yes to the first thing that the run waits for. */
function goOn(host: Host, { waits }: Run) {
  const wait = waits.find(({ kind }) => kind !== 'timer');
  const call = { id: wait?.runId ?? '', key: wait?.key };
  if (wait?.kind === 'consent') return host.runs.consent({ ...call, decision: 'once' });
  if (wait?.kind === 'signal') return host.runs.signal({ id: call.id, type: wait.type, payload: 'v2' });
  if (wait?.kind !== 'question') throw new Error(`Nothing here can be agreed to: ${JSON.stringify(waits)}`);
  return host.runs.answer({ ...call, answer: wait.question.kind === 'approval' ? { approved: true } : 'Ada' });
}

const settleAfterYes = (host: Host, run: Run) => goOn(host, run).then(() => host.runs.settled(run.id));

async function leaveRun(host: Host, model: MockProvider, root: string, name: string, waiting: WaitingRun) {
  const { files, allow, before = [], answered = 0, waits } = waiting;
  writeFiles(root, { ...within(`programs/${name}`, files), [`work/${name}/log.txt`]: '' });
  const path = join(root, 'programs', name, Object.keys(files)[0].split('/')[0]);
  const asked = model.requests.length;
  model.reply(...before);
  const request = { program: { path }, input: { task: 'Go' }, workdir: join(root, 'work', name), allow };
  let run = await settle(host, host.runs.start(request));
  for (let count = 0; count < answered; count++) run = await settleAfterYes(host, run);
  const left = { error: run.error, waits: run.waits.map(({ kind }) => kind), requests: model.requests.length - asked };
  expect(left, name).toEqual({ waits, requests: before.length });
  return shown(host, run.id);
}

/** Makes a data folder with the present code, in which all of `WAITING_RUNS` wait. Gives the folder around it. */
export async function leaveWaiting() {
  const { root, host, model } = await openFolder(tempFolder(), LEFT_AT);
  const left: Record<string, Shown> = {};
  for (const [name, run] of Object.entries(WAITING_RUNS)) left[name] = await leaveRun(host, model, root, name, run);
  await pinPrograms(host, root);
  await host.close();
  // The runs must do with their snapshots.
  rmSync(join(root, 'programs'), { recursive: true });
  writeFileSync(join(root, SHOWN), JSON.stringify(left));
  return root;
}

/** A later version may show more, and may number the steps that come after these as it likes. */
async function expectStepsWhole({ runs }: Host, name: string, { steps }: Shown) {
  const now = await Promise.all(steps.map(({ id, step: { number } }) => runs.step({ id, number })));
  expect.soft(asJson(now), `the steps of ${name}`).toMatchObject(steps.map(({ step }) => step));
}

async function finishRun(host: Host, model: MockProvider, name: string, earlier: Shown, waiting: WaitingRun) {
  const { after = [], recalls = [], log, output, plan, unmetGoals } = waiting;
  let run = await host.runs.show({ id: earlier.run.id });
  expect.soft(asJson(run), `${name}, as it was left`).toMatchObject(earlier.run);
  await expectStepsWhole(host, name, earlier);

  const asked = model.requests.length;
  model.reply(...after);
  while (run.status === 'waiting') run = await settleAfterYes(host, run);
  const requests = model.requests.slice(asked);
  const ending = { status: run.status, error: run.error, requests: requests.length, log: logOf(run).sort() };
  expect(ending, name).toEqual({ status: 'completed', requests: after.length, log: log.toSorted() });
  const results = { output: run.output, plan: run.plan, unmetGoals: run.unmetGoals };
  expect.soft(results, `the results of ${name}`).toEqual({ output, plan, unmetGoals });
  for (const text of recalls) expect.soft(requests[0].raw, `the next request of ${name}`).toContain(text);
  await expectStepsWhole(host, name, earlier);
}

/** Finishes every run that was left waiting: each must give its exact results, and repeat no request or effect. */
export async function finishRuns({ root, host, model }: Folder, runs: Record<string, WaitingRun>) {
  const left: Record<string, Shown> = JSON.parse(readFileSync(join(root, SHOWN), 'utf8'));
  for (const [name, earlier] of Object.entries(left)) await finishRun(host, model, name, earlier, runs[name]);
}

export async function finishWaiting(folder: Folder) {
  await finishRuns(folder, WAITING_RUNS);
  await runPinnedPrograms(folder.host, folder.root);
}
