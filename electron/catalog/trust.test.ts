import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { encodeText } from '#shared/text';
import { bindCheckout, catalogHost, finish, git, idsOf, states, testedWorkflow, workflow } from '#test/catalog';
import { tempFolder, writeFiles } from '#test/files';
import type { Host } from '../host';

const STARTERS = { 'notes.yaml': workflow('notes'), 'report.yaml': workflow('report', { calls: ['notes@1'] }) };

const says = async ({ catalog }: Host, name: string) => (await catalog.use({ name })).description.summary;

async function calleeOf({ catalog }: Host, name: string) {
  const [callee] = (await catalog.pin({ name })).snapshot.dependencies.values();
  return new TextDecoder().decode(callee?.source.files.get(callee.source.entry)).match(/Says \w+/)?.[0];
}

async function publish(host: Host, name: string, value: string, folder = tempFolder()) {
  writeFiles(folder, testedWorkflow(name, value));
  const path = join(folder, `${name}.yaml`);
  return { path, ...(await finish(host.authoring.publish({ path }))) };
}

describe('a name', () => {
  test('stays with an authorized program and a starter, whatever else turns up under it', async () => {
    const host = catalogHost({ starters: STARTERS });
    const files = { 'greet.yaml': workflow('greet'), 'caller.yaml': workflow('caller', { calls: ['greet@1'] }) };
    const { path } = await bindCheckout(host, files, ['greet', 'caller']);
    writeFiles(path, {
      'a-backup.yaml': workflow('greet', { value: 'two' }),
      'notes.yaml': workflow('notes', { value: 'two' }),
    });
    const { programs } = await host.catalog.refresh();
    expect(programs.filter(({ usable }) => !usable).map(({ name, obstacle }) => [name, obstacle?.code])).toEqual([
      ['greet', 'unauthorized'],
      ['notes', 'unauthorized'],
    ]);
    expect([await says(host, 'greet'), await says(host, 'notes')]).toEqual(['Says one', 'Says one']);
    expect([await calleeOf(host, 'caller'), await calleeOf(host, 'report')]).toEqual(['Says one', 'Says one']);
    expect(
      (await host.catalog.pin({ path: join(path, 'caller.yaml') })).snapshot.dependencies.get('greet@1'),
    ).toMatchObject({ source: { entry: 'greet.yaml' } });
    expect(programs.flatMap((program) => program.path ?? [])).toEqual([
      join(path, 'a-backup.yaml'),
      join(path, 'greet.yaml'),
    ]);
  });

  test('that two authorized programs have is ambiguous between their paths, until one is revoked', async () => {
    const host = catalogHost();
    const first = await bindCheckout(host, { 'a.yaml': workflow('a') });
    const other = await bindCheckout(host, { 'a.yaml': workflow('a', { value: 'two' }) }, ['a']);
    await expect(says(host, 'a')).rejects.toMatchObject({
      code: 'ambiguous',
      message: expect.stringContaining(`${join(first.path, 'a.yaml')} and ${join(other.path, 'a.yaml')}`),
    });
    await host.sources.revoke({ programIds: [`${other.id}:a.yaml`] });
    expect(await says(host, 'a')).toBe('Says one');
  });

  test("of a starter goes to the user's own only by consent, and the starters go on as before", async () => {
    const host = catalogHost({ starters: STARTERS });
    const files = {
      'notes.yaml': workflow('notes', { value: 'mine', capabilities: ['filesystem.write'] }),
      'caller.yaml': workflow('caller', { calls: ['notes@1'] }),
    };
    const { id, path } = await bindCheckout(host, files);
    const programIds = [`${id}:notes.yaml`];
    await expect(host.sources.authorize({ programIds })).rejects.toMatchObject({ code: 'starter_name' });
    await host.sources.authorize({ programIds, takeStarterNames: true });
    await host.sources.authorize(await idsOf(host, 'caller'));

    expect([await says(host, 'notes'), await says(host, 'starters:notes')]).toEqual(['Says mine', 'Says one']);
    expect([await calleeOf(host, 'caller'), await calleeOf(host, 'report')]).toEqual(['Says mine', 'Says one']);
    const { programs } = await host.catalog.list();
    expect(programs.map(({ reference, usable, abilities }) => [reference, usable, abilities])).toEqual([
      ['caller', true, ['write']],
      ['notes', true, ['write']],
      ['starters:notes', true, []],
      ['report', true, []],
    ]);

    writeFiles(path, { 'notes.yaml': `${files['notes.yaml']}oops: [` });
    await host.catalog.refresh();
    await expect(says(host, 'notes')).rejects.toMatchObject({ code: 'invalid' });
    await host.sources.revoke({ programIds });
    expect(await says(host, 'notes')).toBe('Says one');
  });

  test('stays with a program whose file is too broken to tell it', async () => {
    const host = catalogHost({ starters: STARTERS });
    const { id, path } = await bindCheckout(host, { 'mine.yaml': workflow('notes', { value: 'mine' }) });
    await host.sources.authorize({ programIds: [`${id}:mine.yaml`], takeStarterNames: true });
    writeFiles(path, { 'mine.yaml': `${workflow('notes')}oops: [` });
    await host.catalog.refresh();
    await expect(says(host, 'notes')).rejects.toMatchObject({ code: 'invalid' });
  });

  test('that publishing would contest is told beforehand', async () => {
    const host = catalogHost({ starters: STARTERS });
    const { path } = await bindCheckout(host, { 'a.yaml': workflow('a'), 'b.yaml': workflow('b') }, ['a']);
    const clash = (name: string, workingCopy?: string) => host.catalog.clashOf({ name, digest: 'new', workingCopy });
    expect(await clash('a')).toEqual({ kind: 'program', message: expect.stringContaining(join(path, 'a.yaml')) });
    expect([await clash('a', join(path, 'a.yaml')), await clash('b')]).toEqual([undefined, undefined]);
    expect(await clash('notes')).toMatchObject({ kind: 'starter' });

    await publish(host, 'notes', 'mine');
    expect(await clash('notes')).toBeUndefined();
    expect([await says(host, 'notes'), await calleeOf(host, 'report')]).toEqual(['Says mine', 'Says one']);
  });
});

describe('an authorization', () => {
  test('outlasts its files, and does not pass to another name at their path, even after a move', async () => {
    const host = catalogHost();
    const { id, path } = await bindCheckout(host, { 'p.yaml': workflow('a') }, ['a']);
    rmSync(join(path, 'p.yaml'));
    await host.catalog.refresh();
    writeFiles(path, { 'p.yaml': workflow('b') });
    await expect(says(host, 'b')).rejects.toMatchObject({ code: 'unauthorized' });

    const moved = join(tempFolder(), 'moved');
    renameSync(path, moved);
    await host.sources.relocate({ id, path: moved });
    expect(await states(host)).toEqual(['b unauthorized']);
    await host.sources.authorize(await idsOf(host, 'b'));
    writeFiles(moved, { 'p.yaml': workflow('a') });
    expect(await says(host, 'a')).toBe('Says one');
  });

  test('is refused for a program that has changed since it was shown', async () => {
    const host = catalogHost();
    const { id } = await bindCheckout(host, { 'p.yaml': workflow('a', { capabilities: ['filesystem.write'] }) });
    const programId = `${id}:p.yaml`;
    for (const seen of [
      { name: 'a', abilities: [] },
      { name: 'b', abilities: ['write' as const] },
    ]) {
      const request = { programIds: [programId], shown: { [programId]: seen } };
      await expect(host.sources.authorize(request)).rejects.toMatchObject({ code: 'changed' });
    }
    expect(await states(host)).toEqual(['a unauthorized']);
  });

  test("covers a working copy's new ability only once that was shown", async () => {
    const host = catalogHost();
    const { path } = await publish(host, 'a', 'one');
    writeFiles(join(path, '..'), { 'a.yaml': workflow('a', { capabilities: ['filesystem.write'] }) });
    const { id, workingCopy } = await host.catalog.show({ id: 'a' });
    expect(workingCopy).toEqual({ path, differs: true, gained: ['write'] });
    const useCopy = () => host.catalog.use({ name: 'a', workingCopy: true });

    await host.sources.authorize({ programIds: [id], shown: { [id]: { name: 'a', abilities: [] } } });
    await expect(useCopy()).rejects.toMatchObject({ code: 'widened' });
    await host.sources.authorize({ programIds: [id], shown: { [id]: { name: 'a', abilities: ['write'] } } });
    expect((await useCopy()).abilities).toEqual(['write']);
  });
});

describe('unpublishing', () => {
  test('gives the name back, and leaves the history and published callers whole', async () => {
    const host = catalogHost({ starters: STARTERS });
    const { revision } = await publish(host, 'notes', 'mine');
    const files = new Map([['caller.yaml', encodeText(workflow('caller', { calls: ['notes@1'] }))]]);
    const source = { entry: 'caller.yaml', files };
    await finish(host.authoring.gate.publish({ format: host.formats.get('colossus'), source }, { register: true }));

    const { repository } = await host.catalog.unpublish({ name: 'notes' });
    expect([await says(host, 'notes'), await calleeOf(host, 'caller')]).toEqual(['Says one', 'Says mine']);
    await expect(says(host, `notes@${revision}`)).rejects.toMatchObject({ code: 'not_found' });
    expect(await host.catalog.unpublished()).toMatchObject([{ name: 'notes', revision }]);
    expect(git(repository, 'rev-parse', 'HEAD')).toBe(revision);
    await expect(host.catalog.unpublish({ name: 'report' })).rejects.toMatchObject({ code: 'not_published' });
  });

  test('is undone by publishing again, which continues the history', async () => {
    const host = catalogHost();
    const folder = tempFolder();
    const first = await publish(host, 'a', 'one', folder);
    const { repository } = await host.catalog.unpublish({ name: 'a' });
    expect(await states(host)).toEqual([]);
    const { revision } = await publish(host, 'a', 'two', folder);
    expect(git(repository, 'rev-list', 'HEAD').split('\n')).toEqual([revision, first.revision]);
    expect([await says(host, 'a'), await says(host, `a@${first.revision}`)]).toEqual(['Says two', 'Says one']);
    expect(await host.catalog.unpublished()).toEqual([]);
  });

  test('warns of a rival for the name, and does not take the working copy for one', async () => {
    const host = catalogHost();
    const { path } = await bindCheckout(host, testedWorkflow('a'), ['a']);
    await publish(host, 'a', 'one', path);
    await host.catalog.unpublish({ name: 'a' });
    writeFiles(path, testedWorkflow('a', 'two'));
    await host.catalog.refresh();
    expect(await host.catalog.unpublished()).toMatchObject([{ clash: undefined }]);
    await bindCheckout(host, testedWorkflow('a', 'three'), ['a']);
    expect(await host.catalog.unpublished()).toMatchObject([{ clash: { kind: 'program' } }]);
  });

  test('does not bring back the checkout of a program that was revoked', async () => {
    const host = catalogHost();
    const { path } = await bindCheckout(host, testedWorkflow('a'), ['a']);
    await publish(host, 'a', 'one', path);
    await host.sources.revoke(await idsOf(host, 'a'));
    await host.catalog.unpublish({ name: 'a' });
    expect(await states(host)).toEqual(['a revoked']);
  });
});
