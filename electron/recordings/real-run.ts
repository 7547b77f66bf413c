// What to type when only a real run can record a test again.
import { stringifyJson } from '#shared/json';
import type { ReadRecording } from '#shared/recordings/read';
import { allCalls, recordedFilesIn } from '#shared/recordings/recording';
import { shellWord } from '#shared/shell-word';
import { toolDeclaration } from '#shared/tools/declarations';
import { HIDDEN } from './secrets';

const GRANTED = ['write', 'command', 'network'];
const LONGEST_INPUT = 500;

/** `path` is the program's, and `name` the test's. */
export function realRunRemedy(
  { input, calls, lines }: ReadRecording,
  { path, name, workdir }: { path: string; name: string; workdir: string },
): string {
  const json = stringifyJson(input);
  const isTyped = json.length <= LONGEST_INPUT && !json.includes(HIDDEN) && recordedFilesIn(input).length === 0;
  const used = new Set<unknown>(allCalls(calls).map(({ tool = '' }) => toolDeclaration(tool)?.ability));
  const allow = GRANTED.filter((ability) => used.has(ability)).join(',');
  const command = (...words: string[]): string => `  repertoire ${words.map(shellWord).join(' ')}`;
  const flags = ['--inputs', isTyped ? json : 'INPUT', '--workdir', workdir, ...(allow ? ['--allow', allow] : [])];
  return [
    'Only a real run can record that. Make one, which performs its effects, and save it over this test:',
    command('run', path, ...flags),
    command('runs', 'save-test', 'RUN_ID', '--name', name, '--replace'),
    ...(isTyped ? [] : [`INPUT is the input on line ${lines.input} of the test, as JSON, with a path for each file.`]),
  ].join('\n');
}
