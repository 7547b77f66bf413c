import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import type { Check } from '#shared/contract/system';
import { messageOf } from '#shared/failure';
import type { Sandbox } from '../sandbox/sandbox';
import type { Interpreter } from './interpreter';

const TIMEOUT_MS = 30_000;

/** What ordinary code takes for granted. Each part rests on another rule of the sandbox. */
const PROBE = `import getpass, hashlib, multiprocessing, tempfile, zlib
tempfile.TemporaryFile().close()
multiprocessing.get_context("fork").Lock()
getpass.getuser()
open("/dev/stderr", "w").close()`;

const REMEDY =
  'Set REPERTOIRE_PYTHON to a Python whose libraries are in its own folder or the system’s, such as one from python.org or your package manager.';

/** A shell may start where Python, with its libraries elsewhere on the disk, does not. */
export async function checkSandbox(sandbox: Sandbox, interpreter?: Interpreter): Promise<Check> {
  const check = await sandbox.check();
  if (!check.ok || !interpreter) return check;
  const { executable, readable } = interpreter;
  try {
    const argv = [executable, '-I', '-S', '-B', '-c', PROBE];
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const child = await sandbox.spawn({ argv, cwd: '/', readable, writable: [], env: {}, stdin: '', signal });
    child.stdout?.resume();
    const [complaint, [status]] = await Promise.all([child.stderr ? text(child.stderr) : '', once(child, 'close')]);
    if (status !== 0) throw new Error(complaint.trim().split('\n').at(-1) || 'It was stopped.');
    return { ...check, detail: `${check.detail}, and Python runs in it` };
  } catch (error) {
    const detail = `${check.detail}, but ${executable} fails in it (${messageOf(error)}).`;
    return { ...check, ok: false, detail, remedy: REMEDY };
  }
}
