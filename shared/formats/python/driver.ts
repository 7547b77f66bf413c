import { Failure, isFailure, toFailureRecord } from '../../failure';
import { isJsonObject, type Json, type JsonObject } from '../../json';
import type { RunContext } from '../../run-context';
import type { Program } from '../format';
import { bundle } from './bundle';
import type { PythonPackage } from './definition';
import { answerCall, type Invoke } from './host-calls';
import type { PythonPort, PythonProcess } from './port';

export async function drive(
  port: Pick<PythonPort, 'start'>,
  context: RunContext,
  { definition, snapshot, unconfined = false }: Program<PythonPackage>,
  input: Json,
): Promise<Json> {
  const python = await port.start(bundle(snapshot), { signal: context.dropped, unconfined });
  context.cancelled.addEventListener('abort', python.cancel);
  let output: Json;
  try {
    if (context.cancelled.aborted) python.cancel();
    const task = isJsonObject(input) ? input.task : undefined;
    output = await converse(python, context, '', { type: 'start', legacy: definition.legacy, task: task ?? null });
  } catch (error) {
    const printed = await python.close();
    throw context.cancelled.aborted ? cancellation() : withPrinted(error, printed);
  } finally {
    context.cancelled.removeEventListener('abort', python.cancel);
  }
  const printed = await python.close();
  // A program may catch CancelledError, but it cannot turn a cancelled run into a completed one.
  if (context.cancelled.aborted) throw cancellation();
  if (printed !== '') await context.note({ key: 'printed', label: 'Printed output' }, printed);
  return output;
}

/**
 * Has Python run a function, and answers its calls until it returns. Python makes one call at a time, so a call's
 * number is its place in the program. A call may run a Python function in turn, whose own calls nest under its key.
 */
async function converse(
  python: PythonProcess,
  context: RunContext,
  prefix: string,
  opening: JsonObject,
): Promise<Json> {
  const invoke: Invoke = ({ key }, callback, args) =>
    converse(python, context, `${key}/`, { type: 'invoke', callback, args });
  python.send(opening);
  for (let number = 1; ; number++) {
    const message = await python.receive();
    const { type, name, args, value = null } = isJsonObject(message) ? message : ({} as JsonObject);
    if (type === 'return') return value;
    if (type === 'raise' && isJsonObject(value)) throw raised(value);
    if (type !== 'call' || typeof name !== 'string' || !isJsonObject(args)) {
      throw new Failure('protocol_error', 'The program wrote to the channel that is reserved for openprogram.');
    }
    try {
      const result = await answerCall(context, { key: `${prefix}${number}` }, { name, args }, invoke);
      python.send({ type: 'result', value: result });
    } catch (error) {
      if (!isFailure(error)) throw error;
      python.send({ type: 'failure', value: toFailureRecord(error) });
    }
  }
}

function raised({ code, message, trace, data }: JsonObject): Failure {
  return new Failure(String(code), String(message), {
    trace: typeof trace === 'string' ? trace : undefined,
    data: data ?? undefined,
  });
}

const cancellation = (): Failure => new Failure('cancelled', 'The run was cancelled.');

function withPrinted(error: unknown, printed: string): unknown {
  if (!isFailure(error) || printed === '') return error;
  const trace = [error.trace, `Printed output:\n${printed}`].filter(Boolean).join('\n');
  return Failure.from({ ...toFailureRecord(error), trace });
}
