import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type FailureRecord, toFailureRecord } from '#shared/failure';
import { runCli } from './cli';
import { tempFolder } from './files';
import { testHost } from './host';
import { colossusFile, register } from './workflows';

test.each([
  ['file/below', 'has a file where a folder is needed'],
  ['n'.repeat(300), 'too long'],
  ['loop', 'leads back to itself'],
])('a path that the system refuses is told in a sentence that names it (%#)', async (name, cause) => {
  const workdir = tempFolder({ file: '' });
  symlinkSync('loop', join(workdir, 'loop'));
  const path = join(workdir, name);
  const host = testHost();
  const read = { id: 'read', type: 'tool', tool: 'filesystem.read', arguments: { path: name } };
  await register(host, colossusFile([read], { capabilities: ['filesystem.read'] }));
  const start = (folder: string) => host.runs.start({ program: { name: 'sample' }, input: {}, workdir: folder });
  const cli = async (...args: string[]): Promise<FailureRecord> => {
    const { code, error } = (await runCli([...args, '--json'], host)).json;
    return { code, message: error };
  };

  const failures = {
    bad_workdir: await start(path).catch(toFailureRecord),
    not_found: await host.sources.bindFolder({ path }).catch(toFailureRecord),
    file_error: await host.authoring.open({ path }).catch(toFailureRecord),
    invalid_input: await cli('run', 'sample', '--input', path),
  };
  const told = expect.stringMatching(new RegExp(`${name.slice(0, 100)}.*${cause}`));
  for (const [code, failure] of Object.entries(failures)) expect(failure).toEqual({ code, message: told });
  expect((await host.runs.settled((await start(workdir)).id)).error).toMatchObject({
    code: 'file_error',
    message: told,
  });
  expect(await host.system.completeFolder({ typed: `${path}/` })).toEqual([]);
});
