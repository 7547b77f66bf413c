import { Failure, isFailure, toFailureRecord } from '../../failure';
import type { Json } from '../../json';
import type { RunContext } from '../../run-context';
import type { CodePort, Driver } from '../format';
import { type Conversation, cancellation } from './conversation';
import { adaptInput, type CodeDefinition } from './definition';
import { manyAtOnce } from './many-at-once';
import { oneAtATime } from './one-at-a-time';

/** The one driver of every format whose programs are code. */
export function createCodeDriver<Definition extends CodeDefinition>(port: CodePort<Definition>): Driver<Definition> {
  return {
    describe: ({ description }) => description,
    adaptInput,
    async drive(context, program, input) {
      const process = await port.start(program, input, context.dropped);
      const converse = program.definition.takesTurns ? manyAtOnce : oneAtATime;
      return drive(converse(process, context), context);
    },
  };
}

async function drive({ run, cancel, close }: Conversation, context: RunContext): Promise<Json> {
  context.cancelled.addEventListener('abort', cancel);
  let output: Json;
  try {
    if (context.cancelled.aborted) cancel();
    output = await run();
  } catch (error) {
    const printed = await close();
    throw context.cancelled.aborted ? cancellation() : withPrinted(error, printed);
  } finally {
    context.cancelled.removeEventListener('abort', cancel);
  }
  const printed = await close();
  // A program may catch the cancel, but it cannot turn a cancelled run into a completed one.
  if (context.cancelled.aborted) throw cancellation();
  if (printed !== '') await context.note({ key: 'printed', label: 'Printed output' }, printed);
  return output;
}

function withPrinted(error: unknown, printed: string): unknown {
  if (!isFailure(error) || printed === '') return error;
  const trace = [error.trace, `Printed output:\n${printed}`].filter(Boolean).join('\n');
  return Failure.from({ ...toFailureRecord(error), trace });
}
