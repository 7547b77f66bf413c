import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '#test/cli';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { colossus, oaf, processOf, python, task } from '#test/programs';
import { programPath, runOf, settle } from '#test/runs';
import { loopbackServer, toolBench } from '#test/tools';
import { step } from '#test/workflows';

const connect = (port) => `echo reached 3> /dev/tcp/127.0.0.1/${port}`;

function inPython(command, declaration = '[tool.repertoire]\nnetwork = true\n') {
  const files = python('fetcher', `return bash("${command}", network=True)`);
  return { ...files, 'fetcher/pyproject.toml': `${files['fetcher/pyproject.toml']}${declaration}` };
}

const DECLARING = {
  python: inPython,
  colossus: (command) =>
    colossus('fetcher', [step.tool('get', 'shell.run', { argv: ['bash', '-c', command], network: true })], {
      capabilities: ['shell.run', 'network'],
    }),
  process: (command) =>
    processOf('fetcher', [
      task('get', 'tool:bash', undefined, { metadata: { network: true, arguments: { command, network: true } } }),
    ]),
};

test.each(Object.keys(DECLARING))('a %s program declares the network, and its command asks for it', async (format) => {
  const [host, { port }] = [testHost(), await loopbackServer(() => {})];
  const { id, waits } = await runOf(host, DECLARING[format](connect(port)), { allow: ['command'] });
  const preview = { title: expect.stringContaining('with the network'), text: expect.stringContaining(connect(port)) };
  expect(waits).toMatchObject([{ kind: 'consent', ability: 'network', preview }]);
  const run = await settle(host, host.runs.consent({ id, decision: 'once' }));
  expect(JSON.stringify(run.output)).toContain('reached');
});

test('an OAF agent declares it among its tools', async () => {
  const { description, warnings = [] } = await testHost().catalog.pin({
    path: programPath(oaf('fetcher', ['bash', 'network'])),
  });
  expect(description.abilities).toEqual(['command', 'network', 'model']);
  expect(warnings.join()).not.toContain('network');
});

test('a grant of the network is no consent to a command', async () => {
  const { waits } = await runOf(testHost(), DECLARING.colossus('true'), { allow: ['network'] });
  expect(waits).toMatchObject([{ kind: 'consent', ability: 'command' }]);
});

test.each([
  ['once', ['network', 'network', 'command']],
  ['run', ['network', 'command']],
])('consent to the network for %s covers no more than it says', async (decision, asked) => {
  const host = testHost();
  const steps = [true, true, false].map((network, index) =>
    step.tool(`step${index}`, 'bash', { command: `echo ${index}`, network }),
  );
  const program = colossus('fetcher', steps, { capabilities: ['bash', 'network'] });
  let run = await runOf(host, program);
  const abilities = [];
  while (run.waits.length > 0) {
    abilities.push(run.waits[0].ability);
    run = await settle(host, host.runs.consent({ id: run.id, decision }));
  }
  expect([run.status, abilities]).toEqual(['completed', asked]);
});

test('a process that declares it in quotes is warned', async () => {
  const stage = task('get', 'tool:bash', undefined, { metadata: { network: 'true', arguments: { command: ':' } } });
  const { stdout, stderr } = await runCli(['workflows', 'validate', programPath(processOf('fetcher', [stage]))], {
    home: tempFolder(),
  });
  expect(stdout + stderr).toContain('This does not declare the network');
});

test('without the declaration, asking fails and says how to declare it', async () => {
  const host = testHost();
  const { output } = await runOf(host, inPython('true', ''), { allow: ['command', 'network'] });
  expect(output).toMatch(/^Error: The command asks for the network.*\[tool\.repertoire\]/);
  await expect(runOf(host, inPython('true', '[tool.repertoire]\nnetwork = "yes"\n'))).rejects.toThrow('true or false');
});

test('a command that fails for want of the network is told the way', async () => {
  const { failure, scope, useProfile, workdir } = toolBench();
  const args = { command: 'echo "curl: (6) Could not resolve host: example.com" >&2; exit 6' };
  expect((await failure('bash', args)).message).toContain('start the run with --allow network');
  expect((await failure('bash', { command: 'exit 6' })).message).not.toContain('network');
  scope.isGranted = () => true;
  expect((await failure('bash', { ...args, network: false })).message).toContain('argument to true.');
  scope.ceiling = ['command'];
  expect((await failure('bash', args)).message).toContain('A program declares it');
  await useProfile({ sandbox: { executables: ['/bin/bash'], filesystem: [{ root: workdir, mode: 'read' }] } });
  expect((await failure('bash', args)).message).toContain('commands have no network');
  expect((await failure('bash', { ...args, network: true })).message).toMatch(/^Under the sandbox profile/);
});

test("so is one that cannot reach this machine's ports, on Linux or macOS", async () => {
  const [{ failure }, { port }] = [toolBench(), await loopbackServer(() => {})];
  const onMacOS = 'echo "Error: listen EPERM: operation not permitted 127.0.0.1:3000"; exit 1';
  for (const command of [connect(port), onMacOS]) {
    expect((await failure('bash', { command })).message).toContain("none of this machine's ports. To ask for it");
  }
});

test("only a command with the network gets the user's proxy and certificates", async () => {
  const home = tempFolder({ 'company.pem': 'certificate', diary: 'private' });
  const files = { SSL_CERT_FILE: join(home, 'company.pem'), SSL_CERT_DIR: home, PIP_CERT: join(home, 'absent') };
  const env = { HOME: home, https_proxy: 'http://proxy.test:3128', ...files };
  const { call } = toolBench({}, { env, isGranted: () => true });
  const command = `echo "[$https_proxy][$SSL_CERT_DIR$PIP_CERT]"; cat "$SSL_CERT_FILE" '${home}/diary' 2>&-; true`;
  expect(await call('bash', { command })).toBe('[http://proxy.test:3128][]\ncertificate');
  expect(await call('bash', { command, network: false })).toBe('[][]\n');
});
