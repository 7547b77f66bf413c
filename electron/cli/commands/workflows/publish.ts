import type { GateEvent } from '#shared/contract/authoring';
import { isFailure, toFailureRecord } from '#shared/failure';
import { checkProgram } from '../../../catalog/reading/check';
import { type Draft, readProgram } from '../../../catalog/reading/read';
import type { Host } from '../../../host';
import type { Terms } from '../../../publish/destination';
import type { Reply, Session } from '../../session';
import { failureReply, showDiagnostics, successReply, validationFields } from './report';
import { validationReply } from './validate';

type Located = Draft & { path: string };
type Done = Extract<GateEvent, { kind: 'done' }>;

const TEST_OUTPUT_BYTES = 16 * 1024;

export function test(session: Session, path: string): Promise<Reply> {
  return pass(session, path, ({ authoring }, draft) => authoring.gate.test(draft));
}

export function publish(session: Session, path: string, terms: Terms): Promise<Reply> {
  return pass(session, path, ({ authoring }, draft) =>
    authoring.gate.publish(draft, { ...terms, workingCopy: draft.path }),
  );
}

/** Takes the program at `path` through the gate, showing the tests' output as it comes. */
async function pass(
  session: Session,
  path: string,
  enter: (host: Host, draft: Located) => AsyncGenerator<GateEvent, void>,
): Promise<Reply> {
  let draft: Located | undefined;
  let hasPrinted = false;
  try {
    const host = await session.host();
    draft = await readProgram(host.formats, path);
    for await (const event of enter(host, draft)) {
      if (event.kind === 'done') return passedReply(draft, event);
      if (event.kind !== 'output') continue;
      session.progress(event.text);
      hasPrinted = true;
    }
    throw new Error('The gate ended without a result.');
  } catch (error) {
    const report = draft && isFailure(error, 'invalid') ? (await checkProgram(draft)).report : undefined;
    if (draft && report && !report.ok) return validationReply(draft, report);
    const failure = toFailureRecord(error);
    return failureReply(failure, {}, hasPrinted ? `✗ ${failure.message}` : undefined);
  }
}

function passedReply(draft: Located, { validation, test, revision }: Done): Reply {
  const fields = {
    ...validationFields(validation),
    ...(test && {
      executed_tests: true,
      sandboxed: test.sandboxed,
      test_output: Buffer.from(test.output).subarray(-TEST_OUTPUT_BYTES).toString(),
    }),
    ...(revision && { revision, tested: test !== undefined }),
  };
  const published = `is ${test ? 'published' : 'registered, untested,'} at ${revision}`;
  const verdict = `✓ ${validation.name} ${revision ? published : 'passed its tests'}`;
  return successReply(fields, [...showDiagnostics(validation.diagnostics, draft), verdict].join('\n'));
}
