// Programs as outlines, which can be edited at random and written in several formats.
import fc from 'fast-check';
import type { Files } from './files';
import { appending, call, colossus, processOf, script, task, typescript } from './programs';
import { step } from './workflows';

type Call = { kind: 'effect' | 'prompt'; name: string; wording: number };
type Group = { kind: 'step' | 'child' | 'parallel'; parts: Outline };
export type Outline = (Call | Group)[];

/** Few names, so that the same call often occurs twice. */
const anyCall = fc.record({
  kind: fc.constantFrom('effect', 'effect', 'prompt'),
  name: fc.constantFrom(...'abcdefg'),
  wording: fc.constant(0),
});

export const anyOutline = fc.array(anyCall, { minLength: 3, maxLength: 6 });

export const anyEdit = fc.record({
  how: fc.constantFrom('insert', 'delete', 'reorder', 'reword', 'unwrap', 'step', 'child', 'parallel'),
  at: fc.nat(),
  to: fc.nat(),
  inside: fc.boolean(),
  call: anyCall,
});

export function edited(outline: Outline, edit): Outline {
  const at = edit.at % outline.length;
  const part = outline[at];
  const isGroup = 'parts' in part;
  if (isGroup && (edit.inside || edit.how === 'reword'))
    return outline.with(at, { ...part, parts: edited(part.parts, edit) });
  const others = outline.toSpliced(at, 1);
  if (edit.how === 'insert') return outline.toSpliced(edit.to % (outline.length + 1), 0, edit.call);
  if (edit.how === 'delete') return others.length > 0 ? others : outline;
  if (edit.how === 'reorder') return others.toSpliced(edit.to % outline.length, 0, part);
  if (edit.how === 'reword') return outline.with(at, { ...part, wording: part.wording + 1 });
  if (edit.how === 'unwrap') return outline.flatMap((each) => ('parts' in each ? each.parts : each));
  const size = 2 + (edit.to % 2);
  return outline.toSpliced(at, size, { kind: edit.how, parts: outline.slice(at, at + size) });
}

const textOf = ({ name, wording }: Call) => `${name}.${wording}`;

/** The lines that its effects add to log.txt, or what follows "Prompt" in its requests. */
export const callsIn = (outline: Outline, kind: string): string[] =>
  outline.flatMap((part) => ('parts' in part ? callsIn(part.parts, kind) : part.kind === kind ? textOf(part) : []));

/** How a format writes each kind of part. `id` is unique in the program. */
type Writer<Written> = Record<'effect' | 'prompt' | 'child', (text: string, id: string) => Written> &
  Record<'step' | 'parallel', (parts: Written[], id: string) => Written> & {
    failure: Written;
    program(name: string, parts: Written[]): Files;
  };

/** The program fails before its part number `failsAt`. */
const writing =
  <Written>(writer: Writer<Written>) =>
  (outline: Outline, failsAt?: number): Files => {
    const children: Files = {};
    let count = 0;
    function write(part: Call | Group): Written {
      const id = `part${++count}`;
      if (!('parts' in part)) return writer[part.kind](textOf(part), id);
      const parts = part.parts.map(write);
      if (part.kind !== 'child') return writer[part.kind](parts, id);
      Object.assign(children, writer.program(id, parts));
      return writer.child(id, id);
    }
    const parts = outline.map(write);
    const all = failsAt === undefined ? parts : parts.toSpliced(failsAt, 0, writer.failure);
    return { ...writer.program('sample', all), ...children };
  };

const asking = (text: string) => ({ messages: [{ role: 'user', content: `Prompt ${text}` }] });

const MISSING = { file_path: 'missing.txt' };

/** Stages that begin after the given ones, and those among them that end last. */
type Stages = (after: string[]) => { stages: object[]; last: string[] };

const oneStage =
  (id: string, handler: string, args: object): Stages =>
  (after) => ({
    stages: [task(id, handler, args, { after: Object.fromEntries(after.map((each) => [each, 'succeeded'])) })],
    last: [id],
  });

const inSequence =
  (parts: Stages[]): Stages =>
  (after) =>
    parts.reduce(
      (before, part) => {
        const { stages, last } = part(before.last);
        return { stages: [...before.stages, ...stages], last };
      },
      { stages: [], last: after },
    );

export const FORMATS = {
  typescript: writing<string>({
    effect: (text) => `log('${text}')`,
    prompt: (text) => `llm('Prompt ${text}')`,
    child: (name) => `runProgram('${name}', { task })`,
    step: (parts, id) => `step('${id}', async () => { ${parts.map((part) => `await ${part};`).join(' ')} })`,
    parallel: (parts) => `Promise.all([${parts.join(', ')}])`,
    failure: "readText('missing.txt')",
    program: (name, parts) => typescript(name, parts.map((part) => `await ${part};`).join('\n')),
  }),
  script: writing<string>({
    effect: (text) => `log("${text}")`,
    prompt: (text) => `llm("Prompt ${text}")`,
    child: (name) => `run_program("${name}", {"task": task})`,
    step: (parts, id) => `step("${id}", lambda: [${parts.join(', ')}])`,
    parallel: (parts) => `parallel_map(lambda part: part(), [${parts.map((part) => `lambda: ${part}`).join(', ')}])`,
    failure: 'int("A bug")',
    program: (name, parts) => script(name, `def main(task: str):\n    """A sample."""\n    ${parts.join('\n    ')}`),
  }),
  colossus: writing<object>({
    effect: (text, id) => step.tool(id, 'write', appending(text)),
    prompt: (text, id) => ({ id, type: 'agent', prompt: `Prompt ${text}` }),
    child: (name, id) => call(id, name, { task: 'Go' }),
    step: (parts, id) => step.condition(id, '1 == 1', parts),
    parallel: (parts, id) => step.parallel(id, 3, ...parts.map((part) => [part])),
    failure: step.tool('failure', 'read_text', MISSING),
    program: colossus,
  }),
  process: writing<Stages>({
    effect: (text, id) => oneStage(id, 'tool:write', appending(text)),
    prompt: (text, id) => oneStage(id, 'tool:model_request', asking(text)),
    child: (name, id) => oneStage(id, `program:${name}`, {}),
    step: inSequence,
    parallel: (parts) => (after) => {
      const branches = parts.map((part) => part(after));
      return { stages: branches.flatMap(({ stages }) => stages), last: branches.flatMap(({ last }) => last) };
    },
    failure: oneStage('failure', 'tool:read_text', MISSING),
    program: (name, parts) => {
      const files = Object.entries(processOf(name, inSequence(parts)([]).stages));
      // A program and its children share a folder, which may define each task only once.
      const nameOf = (path: string, text: string) =>
        path.endsWith('.task.json') ? `${JSON.parse(text).handlerKey.replace(':', '-')}.task.json` : path;
      return Object.fromEntries(files.map(([path, text]) => [nameOf(path, text), text]));
    },
  }),
};
