import { expect, onTestFinished, test, vi } from 'vitest';
import { colossusFormat } from '#shared/formats/colossus/index';
import { encodeText } from '#shared/text';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { createThread } from './thread';

/** The format's template, with enough blank lines to count as large. */
function largeSource(format, ending = '') {
  const { entry, files } = format.template('large');
  const main = format.layout.marker ?? entry;
  const bytes = Buffer.concat([files.get(main), encodeText('\n'.repeat(50_000) + ending)]);
  return { entry, files: new Map(files).set(main, bytes) };
}

test('the thread gives the same answers for every format, valid or not', async () => {
  const [inPlace, apart] = [testHost().formats, testHost({ resident: true }).formats];
  const cases = inPlace.all.flatMap((format) => ['', '}{'].map((ending) => [format.id, largeSource(format, ending)]));
  const answersOf = (formats) => Promise.all(cases.map(([id, source]) => formats.get(id).validate(source)));
  const expected = await answersOf(inPlace);
  expect(expected.map(({ definition }) => Boolean(definition))).toEqual(inPlace.all.flatMap(() => [true, false]));
  expect(await answersOf(apart)).toEqual(expected);
});

test('only a large source leaves the thread of the window', async () => {
  const validate = vi.spyOn(colossusFormat, 'validate');
  onTestFinished(() => validate.mockRestore());
  const format = testHost({ resident: true }).formats.get('colossus');
  await format.validate(largeSource(format));
  await format.validate(format.template('small'));
  expect(validate.mock.calls.map(([{ entry }]) => entry)).toEqual(['small.yaml']);
});

test('a failure on the thread keeps its code', async () => {
  const format = testHost({ resident: true, env: { REPERTOIRE_PYTHON: '/nowhere' } }).formats.get('python');
  await expect(format.validate(largeSource(format))).rejects.toMatchObject({ code: 'no_python' });
});

test('a thread that cannot start fails every job that waits for it, and the next job gets a new one', async () => {
  // The thread reads its setup as it starts, and cannot without a folder of resources.
  const validate = createThread({ home: tempFolder(), resources: undefined, env: {} });
  const job = { format: 'colossus', source: colossusFormat.template('a') };
  for (const jobs of [[job, job, job], [job]]) {
    const results = await Promise.allSettled(jobs.map(validate));
    expect(results.map(({ reason }) => reason?.code)).toEqual(jobs.map(() => 'validator_failed'));
  }
});
