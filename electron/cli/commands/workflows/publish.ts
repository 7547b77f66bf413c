import type { GateEvent, GateResult, PublishWarning } from '#shared/contract/authoring';
import { Failure, isFailure, toFailureRecord } from '#shared/failure';
import { isJsonObject } from '#shared/json';
import { type Addresses, packagesInWords, withAddress } from '#shared/needs';
import { revealed } from '#shared/text';
import { checkProgram } from '../../../catalog/reading/check';
import type { Draft } from '../../../catalog/reading/read';
import type { Host } from '../../../host';
import type { Terms } from '../../../publish/destination';
import { confirm } from '../../confirm';
import { interrupted, type Reply, type Session } from '../../session';
import { failureReply, showDiagnostics, successReply, validationFields } from './report';
import { validationReply } from './validate';

type TestFlags = { upgrade?: boolean; update?: boolean; workdir?: string };
type Located = Draft & { path: string };
/** Prints warnings, and gives all that there have been. */
type Warn = (warnings: PublishWarning[]) => PublishWarning[];

const WORTH_ASKING: PublishWarning['code'][] = ['name_clash', 'behind'];
const TEST_OUTPUT_BYTES = 16 * 1024;

export function test(session: Session, path: string, { upgrade, update, workdir = '.' }: TestFlags): Promise<Reply> {
  // Ctrl+C must end the trial too, which would otherwise be left to be resumed.
  const stop = new AbortController();
  if (update) void interrupted().then(() => stop.abort(new Failure('cancelled', 'It was stopped.')));
  return pass(session, path, ({ authoring }) =>
    authoring.testWith({ path, update, workdir }, { upgrade, signal: stop.signal }),
  );
}

export function publish(session: Session, path: string, { yes, ...terms }: Terms & { yes?: boolean }): Promise<Reply> {
  async function ask(warnings: PublishWarning[]): Promise<void> {
    const isAsked = !yes && !session.json && process.stdin.isTTY && process.stderr.isTTY;
    if (!isAsked || !warnings.some(({ code }) => WORTH_ASKING.includes(code))) return;
    if (!(await confirm('Publish anyway?'))) throw new Failure('declined', 'Nothing was published.');
  }
  return pass(session, path, ({ authoring }, draft, warn) =>
    authoring.gate.publish(draft, { ...terms, workingCopy: draft.path, onWarnings: (warnings) => ask(warn(warnings)) }),
  );
}

/** Takes the program at `path` through the gate, showing warnings and the tests' output as they come. */
async function pass(
  session: Session,
  path: string,
  enter: (host: Host, draft: Located, warn: Warn) => AsyncGenerator<GateEvent, void>,
): Promise<Reply> {
  let draft: Located | undefined;
  let hasPrinted = false;
  const warnings: PublishWarning[] = [];
  const warn: Warn = (more) => {
    for (const { message } of more) session.progress(`Warning: ${revealed(message)}\n`);
    warnings.push(...more);
    return warnings;
  };
  try {
    const host = await session.host();
    draft = await host.catalog.read(path);
    for await (const event of enter(host, draft, warn)) {
      if (event.kind === 'done')
        return passedReply(draft, { ...event, warnings: warn(event.warnings) }, await host.connections.list());
      if (event.kind !== 'output') continue;
      session.progress(event.text);
      hasPrinted = true;
    }
    throw new Error('The gate ended without a result.');
  } catch (error) {
    const report = draft && isFailure(error, 'invalid') ? (await checkProgram(draft)).report : undefined;
    if (draft && report && !report.ok) return validationReply(draft, report);
    const failure = toFailureRecord(error);
    const { recordings } = isJsonObject(failure.data) ? failure.data : {};
    return failureReply(failure, recordings ? { recordings } : {}, hasPrinted ? `✗ ${failure.message}` : undefined);
  }
}

function passedReply(
  draft: Located,
  { validation, test, revision, connections, packages, updated, warnings }: GateResult,
  addresses: Addresses,
): Reply {
  const fields = {
    ...validationFields(validation),
    ...(test && {
      executed_tests: true,
      sandboxed: test.sandboxed,
      test_output: Buffer.from(test.output).subarray(-TEST_OUTPUT_BYTES).toString(),
    }),
    ...(revision && { revision, tested: test?.ranProgram ?? false }),
    ...(connections && { connections }),
    ...(packages && { packages }),
    ...(updated && { updated }),
    ...(warnings.length > 0 && { warnings }),
  };
  const published = `is ${test ? 'published' : 'registered'}${test?.ranProgram ? '' : ', untested,'} at ${revision}`;
  const verdict = `✓ ${validation.name} ${revision ? published : 'passed its tests'}`;
  const uses = (connections ?? []).map((name) => `It uses the connection ${withAddress(name, addresses)}.`);
  if (packages) uses.push(`It uses ${packagesInWords(packages)}.`);
  return successReply(fields, [...showDiagnostics(validation.diagnostics, draft), verdict, ...uses].join('\n'));
}
