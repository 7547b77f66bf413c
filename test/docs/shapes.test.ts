import { execFileSync } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { installationAt } from '#host/base/installation';
import { createProgram } from '#host/cli/main';
import { createSession } from '#host/cli/session';
import { packageReply } from '../author';
import { runCli } from '../cli';
import { ROOT } from '../environment';
import { tempFolder, writeFiles } from '../files';
import { testHost } from '../host';
import { startMockOAuth } from '../mock-oauth';
import { startMockProvider } from '../mock-provider';
import { COMMANDS, nameOf, wordsOf } from './command-tree';
import { readPage } from './pages';
import { departures, rowOf } from './reference';

/** They stay until they are stopped, and their own tests read what they print. */
const SERVERS = ['app', 'serve', 'mcp', 'webhook serve'];

/** Runs commands on one host in this process, since a process for each would take far longer. */
async function checkedCommands() {
  const provider = await startMockProvider();
  onTestFinished(provider.close);
  vi.stubEnv('REPERTOIRE_HOME', tempFolder()).stubEnv('OAF_IGNORE_DOTENV', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
  const host = testHost({ env: provider.env() });
  const untried = new Set(COMMANDS.map(nameOf));

  async function check(line, ...more) {
    const reply = vi.fn();
    const session = { ...createSession(installationAt(ROOT), true), host: async () => host, reply, progress() {} };
    await createProgram(session).parseAsync([...wordsOf(line), ...more], { from: 'user' });
    return compare(line, JSON.parse(JSON.stringify(reply.mock.lastCall[0].json)));
  }

  /** For a command that streams its answer, or reads stdin. */
  const checkPrinted = async (line, stdin?) =>
    compare(line, (await runCli([...wordsOf(line), '--json'], { ...host, stdin })).json);

  function compare(line, json) {
    const name = COMMANDS.map(nameOf).findLast((each) => `${line} `.startsWith(`${each} `));
    expect.soft(departures(json, rowOf(name).json), `${line}: ${json.error ?? ''}`).toEqual([]);
    untried.delete(name);
    return json;
  }
  return { check, checkPrinted, host, provider, untried };
}

test('every command answers in the shape that docs/cli.md gives', async () => {
  const { check, checkPrinted, host, provider, untried } = await checkedCommands();
  const folder = tempFolder();
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], { cwd: folder });
  const commit = () => [git('add', '.'), git('commit', '-qm', 'Add programs')];
  await check('worker --once');
  await check('doctor');
  await check('completion bash');

  const { path: oaf } = await check('workflows new digest --format oaf --dir', folder);
  git('init', '-q');
  commit();
  await check('sources add', pathToFileURL(folder).href);
  const { path: python } = await check('workflows new listing --format python --dir', folder);
  commit();
  await check('sources update', pathToFileURL(folder).href);
  await check('sources unbind', pathToFileURL(folder).href);
  await check('sources bind', folder);
  await check('sources relocate', folder, folder);
  await check('sources list');
  await check('sources revoke listing');
  await check('sources authorize digest');

  await check('workflows types', folder);
  await check('workflows validate', python);
  await check('workflows test', oaf);
  await check('workflows publish', oaf);
  await check('workflows update', oaf);
  await check('workflows register', (await check('workflows new errand --format process --dir', folder)).path);
  await check('workflows favorite digest');
  await check('workflows show digest');
  await check('workflows list');

  writeFiles(folder, { 'input.json': '{"text": "Rain."}' });
  provider.reply('Rain.');
  await check('oaf run', oaf, join(folder, 'input.json'));
  await check('runs save-test', (await host.runs.list({ program: 'digest' }))[0].id);
  await check('workflows test --update', oaf);
  await check('oaf compile --target langgraph', oaf);
  await check('oaf graph', oaf, '-o', join(folder, 'digest.dot'));
  await check('oaf parse', oaf);
  await check('oaf validate', oaf);

  writeFiles(folder, { 'cases.yaml': '- {input: {text: Rain.}, contains: Rain}' });
  provider.reply('Rain.', 'Sun.');
  const { eval_id: evalId } = await check('workflows eval digest digest --cases', join(folder, 'cases.yaml'));
  await check(`evals verdict ${evalId} 1 2 positive`);
  await check('evals list');
  for (const verb of ['show', 'cancel', 'resume', 'delete']) await check(`evals ${verb} ${evalId}`);

  provider.reply(packageReply('shout'), packageReply('shout', { work: 'return "HI"' }));
  provider.reply('{"action": "reuse", "workflow_id": "shout"}');
  for (const line of ['create Shout', 'revise shout Louder', 'auto Shout', 'search Shout'])
    await check(`author ${line}`);

  const { run_id: id } = await check('run errand');
  await check(`runs show ${id}`);
  await check(`runs answer ${id} true`);
  await check(`runs signal ${id} request.done`);
  await check(`runs resume ${id}`);
  await checkPrinted(`runs export ${id}`);
  await check(`outcomes record ${id} positive`);
  await check('outcomes list');
  await check('outcomes compare errand');
  await check('runs cancel', (await check(`runs rerun ${id}`)).run_id);
  await check(`runs diff ${id}`);
  await check(`runs undo ${id}`);
  await check(`runs continue ${id} --dry-run`);
  await check(`runs continue ${id}`);
  await check(`runs delete ${id}`);
  writeFiles(folder, { 'slow.yaml': readPage('docs/reliability.md').blocks.find(({ file }) => file).text });
  const { run_id: slow } = await check('run', join(folder, 'slow.yaml'), '--workdir', folder);
  await check('inbox');
  await check(`runs answer ${slow} always`);
  await check(`runs resolve ${slow} fail`);
  await check('runs grants');
  await check('runs list');
  await check('settings set keep_runs_days 30');
  await check(`settings providers connect ollama --url ${provider.env().REPERTOIRE_LOCAL_URL}`);
  for (const line of ['list', 'test ollama', 'disconnect ollama']) await check(`settings providers ${line}`);
  await check('settings engine');
  writeFiles(folder, { 'profile.yaml': 'sandbox: {profile: restricted}' });
  await check('settings profile set errand', join(folder, 'profile.yaml'));
  for (const line of ['show', 'remove']) await check(`settings profile ${line} errand`);
  await check('settings prices set local/mock --input 1 --output 2 --cached 0.1 --cache-write 1.25');
  for (const verb of ['set support_triage 0.5', 'list', 'remove support_triage']) await check(`settings caps ${verb}`);
  for (const line of ['settings prices list', 'settings prices remove local/mock']) await check(line);
  for (const line of ['settings get', 'runs prune', 'storage show', 'storage compact']) await check(line);

  await check('schedule preview --every 1h');
  await check('schedule create a errand --every 1h');
  await check('schedule run a');
  await check('schedule tick --at', new Date(Date.now() + 3 * 3_600_000).toISOString());
  await check('subscription create a errand --event-type run.finished.v1 --after-sequence 0');
  await check('subscription tick');
  const watched = tempFolder({ 'a.txt': 'a' });
  await check('watch create a errand --existing --inputs {"$from":"/name"} --settle 1s --folder', watched);
  for (const line of ['watch tick', 'watch run a a.txt']) await check(line);
  await check('webhook create a errand');
  await checkPrinted('webhook secret a', 's'.repeat(32));
  const [{ secret }, time] = [await check('webhook rotate a'), new Date().toISOString()];
  const signature = createHmac('sha256', secret).update(`${time}\n1\n{}`).digest('hex');
  await check(`webhook ingest a --delivery-id 1 --timestamp ${time} --signature ${signature} --body {}`);
  for (const kind of ['schedule', 'webhook', 'subscription', 'watch']) {
    for (const line of ['list', 'show a', 'disable a', 'enable a', 'remove a']) await check(`${kind} ${line}`);
  }

  const service = await startMockOAuth();
  onTestFinished(service.close);
  const agree = async (target) => fetch(await service.agree((await host.oauth.begin(target)).url));
  await check('mcp add notes --url', service.server.url);
  await Promise.all([check('mcp login notes --no-browser'), agree({ server: 'notes' })]);
  for (const line of ['list', 'test notes', 'logout notes', 'remove notes']) await check(`mcp ${line}`);
  await check('connections add crm --auth oauth --url', service.api);
  await Promise.all([check('connections login crm --no-browser'), agree({ connection: 'crm' })]);
  for (const line of ['list', 'test crm --path /me', 'logout crm', 'remove crm']) await check(`connections ${line}`);

  await check('workflows unpublish digest');
  await check('workflows unpublished');
  await check('backup restore', (await check('backup create', tempFolder())).path);
  expect([...untried].sort()).toEqual(SERVERS.toSorted());
});
