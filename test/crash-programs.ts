import { append, appending, appendTask, call, colossus, processOf, python, script, task, typescript } from './programs';
import { from, stage, step } from './workflows';

/** Each effect adds a line of its own to log.txt, which therefore counts how often it happened. */
export const LINE = /fx-\w+/;
const echo = (line: string) => ({ command: `echo ${line} >> log.txt` });
const command = (line: string) => step.tool(line, 'bash', echo(line));
const after = (id: string, outcome = 'succeeded') => ({ after: { [id]: outcome } });

const counter = (name: string) =>
  python(
    name,
    'results = []',
    'for n in range(4):',
    '    results.append(write("log.txt", f"fx-w{n}\\n", "append"))',
    '    results.append(bash(f"echo fx-b{n} >> log.txt"))',
    '    if n == 1:',
    '        results.append(approve("Go on?"))',
    'return results',
  );

const LEAF = colossus('leaf', [step.tool('add', 'write', appending(from('/inputs/line')))]);

const INTERRUPTED_WORK = `const token = crypto.randomUUID();
    const run = (line) => bash('echo ' + line + ' >> log.txt # ' + token);
    const leaves = (...lines) => Promise.all(lines.map((line) => runProgram('leaf', { line: line + '\\n' })));
    await leaves('fx-old1', 'fx-old2');
    // inserted
    await step('Inside', () => Promise.all([run('fx-old3'), log('fx-old4')]));
    // fixed`;

const work = (inserted: string, ending: string) => ({
  ...typescript('work', INTERRUPTED_WORK.replace('// inserted', inserted).replace('// fixed', ending)),
  ...LEAF,
});

/** The second continues a run of the first, which is not killed. Its inserted effects are held back for a person. */
export const BROKEN = work('', "throw new Error('A bug');");
export const MENDED = work(
  "await run('fx-held1'); await leaves('fx-held2');",
  "await Promise.all([leaves('fx-new1', 'fx-new2'), run('fx-new3')]); return run('fx-last');",
);

export const PROGRAMS = [
  counter('counter'),
  {
    ...colossus('nested', [
      step.emit('lines', ['fx-item1\n', 'fx-item2\n', 'fx-item3\n']),
      step.emit('children', ['fx-child1\n', 'fx-child2\n']),
      step.parallel(
        'fan',
        3,
        [command('fx-a1'), append('fx-a2'), command('fx-a3')],
        [step.foreach('each', '/steps/lines', step.tool('add', 'write', appending(from('/item'))))],
        [step.foreach('each-child', '/steps/children', call('inner', 'leaf', { line: from('/item') }))],
      ),
      step.approval('go'),
      append('fx-last'),
    ]),
    ...LEAF,
  },
  {
    ...processOf('graph', [
      appendTask('fx-first'),
      task('left', 'tool:bash', echo('fx-left'), after('fx-first')),
      task('right', 'program:leaf', { line: 'fx-right\n' }, after('fx-first')),
      task('count', 'program:inner_counter', { task: 'Go' }, after('right')),
      stage.wait('nap', 50, after('left')),
      appendTask('fx-woke', after('nap')),
      stage.signal('go', { after: { count: 'succeeded', 'fx-woke': 'succeeded' } }),
      appendTask('fx-last', after('go', 'signal_received')),
    ]),
    ...LEAF,
    ...counter('inner_counter'),
  },
  typescript(
    'together',
    `const startedAt = Date.now();
    const token = crypto.randomUUID();
    // A replay whose clock, random numbers or order of results differed would make other calls, and so stop.
    const order = [];
    const run = (line) => bash('echo ' + line + ' >> log.txt # ' + [token, Date.now() - startedAt, order.length]);
    await Promise.all([1, 2, 3].map(async (n) => {
      order.push(await log('fx-w' + n));
      order.push(await run('fx-b' + n));
    }));
    const [sum] = await Promise.all([
      step('Add', async () => (await Promise.all([log('fx-s1'), log('fx-s2')])).length),
      sleep(50).then(() => run('fx-woke')),
      Promise.race([approve('Go on?'), sleep(3_600_000)]),
    ]);
    log('fx-forgotten');
    return [sum, order.length];`,
  ),
  script(
    'mapped',
    `import random, time, uuid
from pathlib import Path

def main(task: str):
    started = time.time()
    # Its bytes are new each time, as those of a spreadsheet are.
    made = File.from_bytes("dice.bin", open("/dev/urandom", "rb").read(8))

    # A replay whose clock, random numbers or file differed would make other calls, and so stop.
    def run(line):
        return bash(f"echo {line} >> log.txt # {uuid.uuid4()} {random.random()} {time.time() - started} {made.read_bytes().hex()}")

    def both(n):
        log(f"fx-w{n}")
        return len(parallel_map(run, [f"fx-a{n}", f"fx-b{n}"]))

    def save():
        log("fx-step")
        return Path("saved.txt").write_text("kept")

    counts = parallel_map(both, [1, 2, 3], limit=2)
    step("Save", save)
    approve("Go on?")
    run("fx-last")
    return [counts, File("saved.txt")]`,
  ),
  MENDED,
];

/** How many effects each of `PROGRAMS` has. */
export const EFFECTS = [8, 9, 13, 10, 11, 10];
