import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { CLEAN_ENV } from '../environment';
import { hostWithModel } from '../mock-provider-fixture';
import { packageFolder, runPackage } from '../python';
import { keptVersions, unpack } from './archive';
import { changeDrivers, NEW_WORDS } from './changed-host';
import { rewordedCommand } from './reworded-command';
import { finishWaiting, leaveWaiting, openFolder } from './waiting';

async function finishWithChangedDrivers(root: string) {
  const folder = await openFolder(root);
  const moved = changeDrivers(folder.host);
  await finishWaiting(folder);
  expect([...moved].sort(), 'the calls that moved').toEqual(['clock', 'tools']);
  expect(folder.model.requests.filter(({ raw }) => !raw.includes(NEW_WORDS))).toEqual([]);
}

test.each(keptVersions('waiting'))('the runs that %s left waiting finish under changed drivers', async (version) => {
  await finishWithChangedDrivers(unpack(version, 'waiting'));
});

test('the runs that this version leaves waiting finish under changed drivers', async () => {
  await finishWithChangedDrivers(await leaveWaiting());
});

const ROUTER = `from openprogram.agentic_programming import route
from openprogram.programs.workflow.ask_user import ask_user
def work(task):
    return [route("Desk?", ["sales", "billing"]), ask_user("Name?"), route("Day?", ["Monday", "Friday"])]`;

test("a waiting run finishes in a build whose source has one more word in route's prompt", async () => {
  const { host, mock } = await hostWithModel(['billing', 'Friday']);
  const { id } = await runPackage(host, packageFolder('router', ROUTER));
  await host.close();

  // The longest stretch of words is the product's own, however it is worded.
  const prompt: string = mock.requests[0].body.messages.at(-1).content;
  const [phrase] = prompt.split(/[^\w ]/).sort((a, b) => b.length - a.length);
  const command = await rewordedCommand(phrase, `Kindly ${phrase}`);
  const env = { ...CLEAN_ENV, ...mock.env(), REPERTOIRE_HOME: host.home };
  const answer = [command, 'runs', 'answer', id, '"Ada"', '--json'];
  const { stdout } = await promisify(execFile)(process.execPath, answer, { env }).catch((failed) => failed);

  const { status, error, output } = JSON.parse(stdout);
  expect({ status, error, output }).toEqual({ status: 'completed', output: ['billing', 'Ada', 'Friday'] });
  expect(mock.requests.map(({ raw }) => raw.includes(`Kindly ${phrase}`))).toEqual([false, true]);
});
