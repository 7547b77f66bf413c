import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'vitest';
import { countKill, crashTest, createAudit, resolutionOf } from '#test/crash-trial';
import { background, noProcessIn } from '#test/crashing';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { logOf, settle } from '#test/runs';

/** Whether the command was still there to be killed. */
async function killAt(moment, { child, ended, kill }, workdir) {
  const target = logOf({ workdir }).length + moment.effects;
  while (child.exitCode === null && logOf({ workdir }).length < target) await delay(2);
  await Promise.race([ended, delay(moment.ms)]);
  return (await kill()).exit === null;
}

/** What a person would type next. */
function nextCommand(run) {
  const wait = run.waits.find(({ kind }) => kind !== 'timer');
  if (!wait) return ['runs', 'resume', run.id];
  if (wait.kind === 'signal') return ['runs', 'signal', run.id, wait.type, '--key', wait.key];
  const call = ['--call', wait.key];
  if (wait.kind === 'consent') return ['runs', 'answer', wait.runId, 'once', ...call];
  if (wait.kind === 'question') return ['runs', 'answer', wait.runId, 'true', ...call];
  const { as, result } = resolutionOf(wait, run);
  return ['runs', 'resolve', wait.runId, as, ...(as === 'done' ? ['--result', JSON.stringify(result)] : []), ...call];
}

/** Drives one run to its end through the command line, and checks the journal after every kill. */
async function finishRun(host, tally, { path, after }, moments) {
  const workdir = tempFolder();
  // A killed host cannot remove its temporary files.
  const options = { home: host.home, cwd: workdir, env: { TMPDIR: tempFolder() } };
  const latest = async () => (await host.runs.list({})).find(({ parentId }) => !parentId)?.id;
  const input = { task: 'Go' };
  if (after)
    await settle(host, host.runs.start({ program: { path: after }, input, workdir, allow: ['write', 'command'] }));
  const earlier = await latest();
  const start = after ? ['runs', 'continue', earlier, path] : ['run', path, '--task', input.task, '--key', workdir];
  const audit = createAudit();
  for (let args = [...start, '--allow', 'write,command']; ; ) {
    const owner = background(args, options);
    const killed = moments.length > 0 && (await killAt(moments[0], owner, workdir));
    countKill(moments, killed);
    if (!killed) expect([0, 3], args.join(' ')).toContain((await owner.ended).exit);
    await noProcessIn(workdir);

    const id = await latest();
    const run = id === earlier ? undefined : await host.runs.show({ id });
    if (killed) tally(`${run?.status ?? 'not started'} after a kill`);
    if (!run) continue;
    await audit(host, run);
    if (run.finishedAt) return run;
    args = nextCommand(run);
  }
}

crashTest({
  kills: 36,
  lanes: 2,
  prepare: async (tally) => async () => {
    const host = testHost();
    return (job, moments) => finishRun(host, tally, job, moments);
  },
});
