import { expect, test } from 'vitest';
import { runCli } from './cli';
import { background } from './crashing';
import { testHost } from './host';
import { killedAgent } from './killed-agent';

test('an agent that is killed after a search, during a summary and after it repeats nothing', async () => {
  let command: ReturnType<typeof background>;
  const { path, workdir, server, env, expectEachEffectOnce } = await killedAgent(() => command.kill());
  const host = testHost();
  await host.tools.addServer({ server, secrets: {} });
  const options = { home: host.home, env };

  command = background(['run', path, '--task', 'Go', '--workdir', workdir, '--allow', 'write,network'], options);
  await command.ended;
  const [{ id }] = await host.runs.list({});
  do command = background(['runs', 'resume', id], options);
  while ((await command.ended).exit === null);
  await expectEachEffectOnce(host, id);
  expect((await runCli(['runs', 'resume', id], options)).stderr).toContain('Warning: The program denies "bsah"');
});
