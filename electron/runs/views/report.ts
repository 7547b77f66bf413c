import { holdWords, widerDecisions } from '#shared/consent-words';
import type { Run, SignalAddress, WaitOf } from '#shared/contract/runs';
import type { FailureRecord } from '#shared/failure';
import { schemaWithPaths } from '#shared/file-fields';
import { fileKey, replaceFiles } from '#shared/files';
import { type Json, stringifyJson } from '#shared/json';
import { shellWord } from '#shared/shell-word';
import { revealed } from '#shared/text';
import { groupWaits, type WaitGroup } from '#shared/wait-groups';
import type { Copies, RunOnDisk } from './on-disk';
import { waitJson } from './run-json';

const pretty = (value: Json): string => (typeof value === 'string' ? value : stringifyJson(value, 2));

const withPaths = (value: Json, copies?: Copies): Json =>
  copies?.size ? replaceFiles(value, (file) => copies.get(fileKey(file))?.path ?? file) : value;

/** A JavaScript trace starts with the message, which is then not said twice. */
function causeOf({ message, trace = '' }: FailureRecord): string {
  const frames = trace.indexOf('\n    at ');
  if (frames >= 0 && trace.slice(0, frames).endsWith(message)) return message + trace.slice(frames);
  return [message, trace].filter(Boolean).join('\n\n');
}

/** Where a run stands, for a script and for a reader, who gets a file's path in place of its digest. */
export function reportRun(run: Run & Partial<RunOnDisk>): { json: object; text: string } {
  const { id, status, output, error, waits, copies } = run;
  const cause = error && causeOf(error);
  const json = {
    run_id: id,
    status,
    output,
    error: cause,
    code: error?.code,
    notice: run.remote?.notice,
    warnings: run.warnings,
    artifacts: run.artifacts.length > 0 ? run.artifacts : undefined,
    deleted: run.deleted,
    files: [...(copies?.values() ?? [])],
    waits: waits.length > 0 ? waits.map(waitJson) : undefined,
    untaken_signals: run.untakenSignals?.map(({ type, correlationKey }) => ({ type, correlation_key: correlationKey })),
    resumable: run.stoppedAtLimit?.resumable,
    continues: run.continues,
    reused: run.reused?.count,
  };
  if (status === 'completed') return { json, text: pretty(withPaths(run.report ?? output ?? '', copies)) };
  const paragraphs = [
    `Run ${id} ${status === 'failed' ? 'failed' : `is ${status}`}.`,
    cause && revealed(cause),
    afterTheLimit(run),
    run.remote?.notice,
    run.remote &&
      waits.some(({ kind }) => kind === 'sign_in') &&
      'It is on Temporal, so sign in where its worker runs.',
    ...(run.untakenSignals ?? []).map((signal) => revealed(`No step has taken ${describeSignal(signal)}.`)),
    ...groupWaits(waits).map(
      (group) => `${describeWaits(group, run.askedAbout)}${remedyFor(group, waits.length > group.length)}`,
    ),
    status === 'interrupted' &&
      (error?.code === 'diverged'
        ? `→ repertoire runs continue ${id}\n→ repertoire runs cancel ${id}`
        : `Go on with: repertoire runs resume ${id}`),
    status === 'queued' &&
      !run.remote &&
      `It starts when other runs leave room, in the app, a worker, or: repertoire runs resume ${id}`,
  ];
  return { json, text: paragraphs.filter(Boolean).join('\n\n') };
}

function afterTheLimit({ id, remote, stoppedAtLimit }: Run): string | undefined {
  if (!stoppedAtLimit) return undefined;
  const { step, resumable } = stoppedAtLimit;
  const raise = remote ? '' : '\n→ repertoire settings set monthly_limit_usd AMOUNT';
  return resumable
    ? `Once the limit allows it, go on from step ${step}, repeating nothing:${raise}\n→ repertoire runs resume ${id}`
    : `It cannot be resumed, since it undid or changed things after step ${step} was refused. Once the limit allows it, start again:${raise}\n→ repertoire runs rerun ${id}`;
}

export const describeSignal = ({ type, correlationKey }: SignalAddress): string =>
  `the signal "${type}"${correlationKey ? ` with the correlation key "${correlationKey}"` : ''}`;

export const describeWaits = (group: WaitGroup, copies?: Copies): string =>
  revealed(linesFor(group, copies).filter(Boolean).join('\n'));

function linesFor(group: WaitGroup, copies?: Copies): (string | undefined)[] {
  const [wait] = group;
  switch (wait.kind) {
    case 'question': {
      const { prompt, details, schema } = wait.question;
      const shape =
        typeof schema === 'object' && Object.keys(schema).length > 1
          ? stringifyJson(schemaWithPaths(schema))
          : undefined;
      return [
        `${wait.program} asks: ${prompt}`,
        details ? pretty(withPaths(details, copies)) : undefined,
        shape && `The answer must fit ${shape}`,
      ];
    }
    case 'consent': {
      if (wait.cap)
        return [`${wait.cap.program} has reached its spending cap. ${wait.preview.title}?`, wait.preview.text];
      if (wait.held) {
        const { earlier, reason } = wait.held;
        const before = `\n${reason === 'approval' ? 'Approved' : 'Earlier'}: ${earlier.title}`;
        const now = `\nNow: ${wait.preview.title}`;
        return [
          `${wait.program} needs your word. ${holdWords(wait.held)}`,
          before,
          earlier.text,
          now,
          wait.preview.text,
          wait.noUndo,
        ];
      }
      const asks = `${wait.program} asks for the ${wait.ability} ability: ${wait.preview.title}`;
      if (group.length === 1) return [asks, wait.preview.text, wait.noUndo];
      const requests = (group as WaitOf<'consent'>[]).map(({ preview }, index) => `\n${index + 1}. ${preview.text}`);
      return [`${asks} (${group.length} requests)`, ...requests];
    }
    case 'uncertain':
      return [`The outcome is unknown: ${wait.preview.title}`, wait.preview.text, wait.reason, wait.trace];
    case 'signal':
      return [`${wait.program} waits for ${describeSignal(wait)}.`];
    case 'sign_in':
      return [`${wait.program} waits for a sign-in. ${wait.reason}`];
    case 'timer': {
      const time = new Date(wait.until ?? wait.since).toLocaleString();
      return [
        wait.reason
          ? `${wait.reason} ${wait.program} tries again at ${time}.`
          : `${wait.program} sleeps until ${time}.`,
      ];
    }
  }
}

const DONE_MEANS = '\n  "done" gives the program the status 200, with --result as the body.';

const quoted = (word: string): string => revealed(shellWord(word));

/** A line for each decision that allows more than is shown, where the ability's name does not say how much. */
export function reachLines(group: WaitGroup<WaitOf<'consent'>>): string {
  if (group[0].ability !== 'network') return '';
  return widerDecisions(group)
    .map(({ decision, reach }) => revealed(`\n  "${decision}" allows ${reach}.`))
    .join('');
}

export function remedyFor(group: WaitGroup, nameTheCall: boolean): string {
  const [wait] = group;
  const command = (verb: string, rest: string): string => `\n→ repertoire runs ${verb} ${wait.runId} ${rest}`;
  const call = nameTheCall ? ` --call ${quoted(wait.key)}` : '';
  switch (wait.kind) {
    case 'question':
      return command('answer', `${wait.question.kind === 'approval' ? 'true|false' : 'JSON'}${call}`);
    case 'consent': {
      const asking = group as WaitGroup<typeof wait>;
      const decisions = ['once', ...widerDecisions(asking).map(({ decision }) => decision), 'deny'];
      return command('answer', `${decisions.join('|')}${call}${group.length > 1 ? ' --all' : ''}`) + reachLines(asking);
    }
    case 'uncertain':
      return command('resolve', `done|retry|fail${call}`) + (wait.preview.kind === 'request' ? DONE_MEANS : '');
    case 'signal':
      return command(
        'signal',
        `${quoted(wait.type)}${wait.correlationKey ? ` --correlation ${quoted(wait.correlationKey)}` : ''}`,
      );
    case 'sign_in': {
      const login = 'connection' in wait ? `connections login ${wait.connection}` : `mcp login ${quoted(wait.server)}`;
      // Where it lacks a secret, the reason says how to enter one.
      const first = {
        sign_in: `\n→ repertoire ${login}`,
        secret: '',
        keychain: '\nThe app takes a local run up by itself.',
      };
      return `${first[wait.lacks]}\n→ repertoire runs resume ${wait.runId}`;
    }
    case 'timer':
      return '';
  }
}
