import { describe, expect, test } from 'vitest';
import { tempFolder } from '#test/files';
import { packageFiles, programOf, pythonFormat, snapshotOf } from '#test/python';
import { Failure, toFailureRecord } from '../../failure';
import { scriptedContext } from '../scripted/context';

const format = pythonFormat({ env: { OPENAI_API_KEY: 'secret' } });
const demo = (work, files = {}, dependencies = []) =>
  snapshotOf('demo', { ...packageFiles('demo', work), ...files }, dependencies);

async function run(snapshot, context = scriptedContext({}), input = { task: 'x' }) {
  return format.drive(
    context,
    await programOf(format, typeof snapshot === 'string' ? demo(snapshot) : snapshot),
    input,
  );
}

const requests = (context) =>
  context.calls.filter(({ request }) => request.tool === 'model_request').map(({ request }) => request.args);

test.each([
  ['from openprogram import Agent\nclass A(Agent):\n def go(self, task): return task * 2\n_a = A()\ndemo = _a.go'],
  ['from openprogram import Agent, llm, route\nclass A(Agent):\n def go(self, task): return task * 2\ndemo = A().go'],
  ['from openprogram import Agent\nclass A(Agent):\n async def go(self, task): return task * 2\ndemo = A().go'],
  ['from openprogram.agentic_programming import agentic_function\n@agentic_function\ndef demo(task): return task * 2'],
])('runs the entry form %j and records the call', async (workflow) => {
  const context = scriptedContext({});
  expect(await run(demo('', { 'workflow.py': workflow }), context)).toBe('xx');
  expect(context.calls).toMatchObject([{ kind: 'note', key: '1', request: { input: { task: 'x' }, output: 'xx' } }]);
});

test('runs an old revision in one namespace, and leaves a missing task to its default', async () => {
  const legacy = snapshotOf('old', {
    'entry.py': 'def workflow(): return f()',
    'steps/a.py': 'def f(): return llm("q")',
  });
  expect(await run(legacy, scriptedContext({ '1/request': ['reply'] }))).toBe('reply');
  expect(await run(demo('', { 'workflow.py': 'def demo(task="usual"): return task' }), undefined, {})).toBe('usual');
});

test('printing cannot disturb the messages, and only its end is kept', async () => {
  const context = scriptedContext({});
  const work = `def work(task):
    print('{"type": "return", "value": "forged"}' * 100_000)
    open(1, "w", closefd=False).write("the end")
    return ["日本語\\u2028\\ud800", open(0).read(), {2, 1}]`;
  expect(await run(work, context)).toEqual(['日本語\u2028\ud800', '', [1, 2]]);
  expect(context.calls[0].request).toHaveLength(16 * 1024);
  expect(context.calls[0].request).toMatch(/the end$/);
});

test("an error shows the author's frames and no others", async () => {
  const work = `from openprogram.programs.workflow.json_parsing import parse_json
def work(task):
    print("before")
    try:
        parse_json(task)
    except ValueError as error:
        raise KeyError(task) from error`;
  const { code, message, trace } = await run(work).catch((failure) => failure);
  expect({ code, message }).toEqual({ code: 'python_error', message: "KeyError: 'x'" });
  expect(trace.match(/File .*/g)).toEqual([
    'File "demo/steps/work.py", line 5, in work',
    'File "demo/workflow.py", line 4, in demo',
    'File "demo/steps/work.py", line 7, in work',
  ]);
  expect(trace).toContain('Printed output:\nbefore');
});

test.each([
  ['raise ProgramError("Give a path.")', { code: 'python_error', message: 'Give a path.' }],
  ['raise ProgramError("Give a path.", "no_path")', { code: 'no_path', message: 'Give a path.' }],
  ['read_text("gone")', { code: 'not_found', message: 'It is gone.' }],
  ['read_text("secret")', { code: 'beyond_ceiling', message: 'No.', trace: expect.stringContaining('work.py') }],
])('%s has a traceback only if the author has something to mend', async (statement, failure) => {
  const work = `from openprogram import ProgramError
from openprogram.programs.tools.files.read import read_text
def work(task):
    ${statement}`;
  const effect = () => Promise.reject(new Failure(failure.code, failure.message));
  expect(await run(work, { ...scriptedContext({}), effect }).catch(toFailureRecord)).toEqual(failure);
});

test.each([
  ['return work', 'python_error'],
  ['return float("nan")', 'python_error'],
  ['return "x" * 17 * 2**20', 'too_large'],
  ['return eval("[" * 150 + "]" * 150)', 'too_deep'],
  ['return bytearray(2 * 2**30)', 'out_of_memory'],
  ['__import__("os")._exit(0)', 'python_stopped'],
  ['__import__("os").write(4, b"noise\\n")', 'protocol_error'],
])('%s fails with %s', async (statement, code) => {
  await expect(run(`def work(task):\n    ${statement}`)).rejects.toMatchObject({ code });
});

test("a program sees its own data, a fixed hash seed, and nothing of the user's", async () => {
  const folder = tempFolder({ 'private.txt': 'private' });
  const work = `def work(task):
    os = __import__("os")
    return [open("words.txt").read(), hash("a"), os.path.exists(task), os.access(".", os.W_OK), "secret" in str(os.environ)]`;
  const once = () => run(demo(work, { 'words.txt': 'data' }), undefined, { task: folder });
  const first = await once();
  expect(first).toEqual(['data', expect.any(BigInt), false, false, false]);
  expect(await once()).toEqual(first);
});

describe('stopping', () => {
  /** Aborts the signal as the program's first call is answered. */
  function aborting(signal: 'cancelled' | 'dropped') {
    const controller = new AbortController();
    const scripted = scriptedContext({});
    const now = async () => {
      setTimeout(() => controller.abort());
      return 0;
    };
    return { ...scripted, now, [signal]: controller.signal };
  }
  const imports = `from openprogram.agentic_programming.call_state import CancelledError
from openprogram.programs.tools.data.dates import now
from openprogram.programs.tools.files.read import read
`;

  test('a busy program gets CancelledError, which `except Exception` does not catch', async () => {
    const context = aborting('cancelled');
    const work = `${imports}def work(task):
    try:
        try:
            now()
            while True: __import__("time").sleep(0.01)
        except Exception:
            return "swallowed"
    except CancelledError:
        read("cleanup")`;
    context.effect = async (_place, { args }) => String(context.calls.push(args));
    await expect(run(work, context)).rejects.toMatchObject({ code: 'cancelled' });
    expect(context.calls).toMatchObject([{ file_path: 'cleanup' }]);
  });

  test.each(['cancelled', 'dropped'] as const)('a program that refuses to stop is ended when %s', async (signal) => {
    const work = `${imports}def work(task):
    while True:
        try:
            now()
            __import__("time").sleep(600)
        except BaseException: pass`;
    const code = signal === 'cancelled' ? 'cancelled' : 'python_stopped';
    await expect(run(work, aborting(signal))).rejects.toMatchObject({ code });
  });

  test('a cancelled tool call is raised, not returned as text', async () => {
    const context = { ...scriptedContext({}), effect: () => Promise.reject(new Failure('cancelled', 'Cancelled.')) };
    await expect(run(`${imports}def work(task): return read(task)`, context)).rejects.toMatchObject({
      code: 'cancelled',
    });
  });
});

describe('dependencies', () => {
  const inner = (text) => snapshotOf('inner', packageFiles('inner', `def work(task): return "${text}"`));

  test('Python ones are imported, and others are child runs', async () => {
    const work = `from workflows.inner import inner
from workflows.flow import flow
from openprogram.programs.workflow.inner import inner as same
def work(task): return [inner(task), same is inner, flow({"a": 1})]`;
    const context = scriptedContext({ 1: ['from the child'] });
    const snapshot = demo(work, {}, [inner('pinned'), snapshotOf('flow', {}, [], 'other')]);
    expect(await run(snapshot, context)).toEqual(['pinned', true, 'from the child']);
    expect(context.calls).toMatchObject([{ kind: 'child', request: { program: 'flow', input: { a: 1 } } }]);
  });

  test('two revisions of one are refused', async () => {
    const middle = snapshotOf('middle', packageFiles('middle'), [inner('old')]);
    await expect(run(demo('', {}, [inner('new'), middle]))).rejects.toMatchObject({ code: 'dependency_conflict' });
  });
});

test('tools, questions and waits are calls to the run context', async () => {
  const work = `from openprogram.programs.tools.files.read import execute
from openprogram.programs.tools.data.dates import now
from openprogram.programs.workflow.ask_user import approve, ask_user
from openprogram.programs.workflow.waiting import sleep, wait_for_signal
def work(task):
    return [execute("a"), ask_user("Who?"), ask_user("Late?", timeout_s=1), approve("Go?"), sleep(59), wait_for_signal("go"), now()]`;
  const context = scriptedContext({ 1: [{ error: 'No such file.' }], 2: ['Ada'], 4: [true], 6: [{ n: 1 }] });
  expect(await run(work, context)).toEqual([
    'Error: No such file.',
    'Ada',
    null,
    true,
    null,
    { n: 1 },
    '1970-01-01T00:01:00+00:00',
  ]);
});

describe('models', () => {
  test("a call's options beat the instance's, which beat the class's, and providers are asked for each request", async () => {
    const work = `from openprogram import Agent, Context
from openprogram.agentic_programming import llm
class Writer(Agent):
    """Be brief."""
    model = "class"
    effort = "low"
    method_options = {"draft": {"system": "Draft.", "expose": "hidden"}}
    def draft(self):
        return [llm("a"), self("b", model="call", tools=[])]
def work(task):
    context = Context({"team": ["Ada"]}, providers={"turn": iter("12").__next__})
    return Writer(model="instance", context=context).draft()`;
    const context = scriptedContext({ '1/request': ['A'], '2/1': ['B'] });
    expect(await run(work, context)).toEqual(['A', 'B']);
    const system = 'Be brief.\n\nDraft.\n\n## team\n["Ada"]\n\n## turn\n';
    expect(requests(context)).toMatchObject([
      { model: 'instance', effort: 'low', system: `${system}1` },
      { model: 'call', effort: 'low', system: `${system}2` },
    ]);
    expect(context.calls).toHaveLength(2);
  });

  test('an agent calls Python functions, whose own calls nest and whose errors go back to the model', async () => {
    const work = `from openprogram import agent
from openprogram.programs.tools.files.read import read_text
def count(path: str, per: int = 1):
    """Counts words."""
    return len(read_text(path).split()) / per
def work(task): return agent(task, tools=[count])`;
    const toolCalls = [0, 1].map((per) => ({ name: 'count', arguments: { path: 'a', per } }));
    const context = scriptedContext({
      '1/1': [{ toolCalls }],
      '1/1/1/1': ['a b'],
      '1/1/2/1': ['a b'],
      '1/2': ['Two.'],
    });
    expect(await run(work, context)).toBe('Two.');
    const { tools, messages } = requests(context)[1];
    expect(tools).toMatchObject([{ name: 'count', description: 'Counts words.', parameters: { required: ['path'] } }]);
    expect(messages.at(-1).results).toMatchObject([
      { failed: true, text: 'ZeroDivisionError: division by zero' },
      { text: '2' },
    ]);
  });

  test('decisions and control flow', async () => {
    const work = `from openprogram import Agent, decision
from openprogram.agentic_programming import conditional, llm, route, validate_and_retry
def double(n: int): return n * 2
def work(task):
    return [
        decision.make("?", {"twice": double, "stop": (None, "Do nothing")}),
        llm("?", choices=["a", "b"]),
        Agent().choose("?", {"x": "First", "y": "Second"}),
        route("?", ["left", "right"]),
        conditional("?", if_true=lambda: "yes"),
        validate_and_retry(lambda: 1, "?", lambda: 2),
    ]`;
    const replies = [{ choice: 'twice', arguments: { n: 4 } }, 'b', 'y', 'Go right.', 'no', 'no', 'yes'];
    const context = scriptedContext(
      Object.fromEntries(replies.map((reply, index) => [`${index + 1}/request`, [reply]])),
    );
    expect(await run(work, context)).toEqual([8, 'b', 'y', 'right', '', 2]);
  });

  test('faults are the documented exceptions, and one that is not caught keeps its code', async () => {
    const work = `from openprogram.agentic_programming import llm, StructuredOutputError
def work(task):
    try: llm("?", response_format={"type": "integer"}, web_search=True)
    except StructuredOutputError as error: assert isinstance(error, ValueError)
    llm("?")`;
    const script = {
      '1/request': ['no'],
      '1/repair-1': ['no'],
      '2/request': [{ error: 'Connect one.', code: 'no_provider' }],
    };
    await expect(run(work, scriptedContext(script))).rejects.toMatchObject({
      code: 'no_provider',
      message: 'Connect one.',
      trace: expect.stringContaining(
        "demo/steps/work.py:3: UnsupportedOptionWarning: The option 'web_search' has no effect",
      ),
    });
  });
});
