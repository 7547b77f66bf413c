import type { Service } from '#shared/contract/procedure';
import type { ConsentDecision, Run, runs } from '#shared/contract/runs';
import { digestOf } from '#shared/digest';
import { Failure } from '#shared/failure';
import { issuesWithFiles } from '#shared/file-fields';
import type { Json, JsonSchema } from '#shared/json';
import type { Question } from '#shared/run-context';
import { describeIssues, type SchemaIssue } from '#shared/schema';
import { reportedResult } from '#shared/tools/http';
import { ambiguity } from '#shared/wait-groups';
import { withinLimits } from '#shared/within-limits';
import type { Files } from '../files';
import { admitFiles } from '../files/admission';
import { giveToRun } from '../files/holds';
import type { Locate, NamedFiles } from '../files/paths';
import type { Database } from '../store/database';
import type { Tools } from '../tools';
import { signalAddress } from './core/calls/waits';
import type { Grant } from './core/consent';
import { rootIdOf } from './core/records';
import type { Keepers } from './keepers';
import type { Scheduler } from './local/scheduler';
import { newId } from './store/ids';
import { keyedRequest } from './store/requests';
import { readRun, requestCancel, type StoredRun } from './store/runs';
import { tryAgain } from './store/sign-ins';
import { storeSignal } from './store/signals';
import { readStep, storeReply } from './store/steps';
import { type OpenWait, waitsUnder } from './store/waits';
import { showRun } from './views/reading';

export type Answer = { id: string; key?: string; answer: Json };

export interface Replies extends Pick<Service<typeof runs>, 'resume' | 'cancel' | 'consent' | 'signal' | 'resolve'> {
  filesNamedIn(request: Answer, locate: Locate): Promise<NamedFiles>;
  /** `asTyped` still has the paths of its files, and is what a repeated answer is known by. */
  answer(request: Answer, asTyped?: Json): Promise<Run>;
}

type Asking = 'question' | 'consent' | 'uncertain';
type WaitOf<Kind> = OpenWait & { wait: { kind: Kind } };

const NAMES = { question: 'question', consent: 'request for consent', uncertain: 'uncertain effect' };

const APPROVAL: JsonSchema = {
  type: 'object',
  required: ['approved'],
  properties: { approved: { type: 'boolean' }, note: { type: 'string' } },
};

/** Everything that reaches a run from outside. Each is one transaction, in any process, whoever owns the run. */
export function createReplies(
  { db, files, tools, keepers }: { db: Database; files: Files; tools: Tools; keepers: Keepers },
  scheduler: Scheduler,
): Replies {
  function admit(value: Json | undefined, what: string): Json {
    const given = withinLimits(value, what);
    tools.refuseSecrets(given);
    return given;
  }

  function move(id: string, change: (run: StoredRun) => string[]): Run {
    scheduler.recover();
    scheduler.advance(() => change(readRun(db, id)));
    return showRun(db, id);
  }

  /** `decide` gives the reply for the wait that was meant. A double click is one decision. */
  function reply<Kind extends Asking>(
    kind: Kind,
    { id, key }: { id: string; key?: string },
    given: Json,
    decide: (found: WaitOf<Kind>, run: StoredRun) => { value: Json; alsoWake?: string[] },
  ): Run {
    let expired = false;
    const run = move(id, (run) => {
      const found = findWait(waitsUnder(db, run), kind, run, key);
      // Keyed by its own content, so that the same reply again is no error, and a different one is.
      const request = keyedRequest(db, `reply:${id}`, key && digestOf([kind, key, given]), null);
      const repeated = request.appliedTo() !== undefined;
      if (!found && repeated) return [];
      if (!found) throw nothingWaits(run, kind, key);
      const { runId, until = Infinity } = found.wait;
      expired = until <= Date.now();
      if (expired) return [runId];
      const { value, alsoWake = [] } = decide(found, run);
      storeReply(db, runId, found.number, { value });
      if (!repeated) request.record(id);
      return [runId, ...alsoWake];
    });
    if (expired) throw new Failure('expired', 'The time for this answer has passed.');
    return run;
  }

  return {
    resume: async ({ id }) =>
      move(id, (run) => {
        const signIns = waitsUnder(db, run).filter(({ wait }) => wait.kind === 'sign_in');
        return run.finishedAt === undefined ? [id, ...tryAgain(db, signIns)] : [];
      }),

    cancel: async ({ id, idempotencyKey }) =>
      move(id, () => {
        const request = keyedRequest(db, id, idempotencyKey, 'cancel');
        if (!request.appliedTo()) request.record(id);
        return requestCancel(db, id);
      }),

    async filesNamedIn({ id, key, answer }, locate) {
      const given = admit(answer, 'The answer');
      const run = readRun(db, id);
      const question = findWait(waitsUnder(db, run), 'question', run, key)?.wait.question;
      const named = await files.namedIn(given, { schema: question?.schema ?? true, locate, refuse: misfit });
      if (question && named.preview !== given) checkAnswer(question, named.preview);
      return named;
    },

    async answer({ answer, ...call }, asTyped) {
      const given = admit(answer, 'The answer');
      return reply('question', call, asTyped ?? given, ({ wait: { question } }, run) => {
        const value = checkAnswer(question, given);
        const admitted = admitFiles(db, question.schema ?? true, value);
        if (admitted.issues.length > 0) throw misfit(admitted.issues);
        giveToRun(db, rootIdOf(run), admitted.files);
        return { value };
      });
    },

    consent: async ({ decision, others = [], ...call }) =>
      reply('consent', call, decision, (found, run) => {
        const asking = waitsUnder(db, readRun(db, rootIdOf(run))).filter(isOfKind('consent'));
        // One that no longer waits has been decided elsewhere.
        const named = asking.filter(({ wait }) => others.some(({ id, key }) => id === wait.runId && key === wait.key));
        const grants = [found, ...named].flatMap((each) => grantFor(each, decision));
        const span = decision === 'always' && !found.wait.cap ? 'always' : 'run';
        for (const { runId, grant } of grants) keepers.grant(runId, grant, span);
        for (const { wait, number } of named) storeReply(db, wait.runId, number, { value: decision });
        // A grant may cover what other calls of the same run are asking for.
        return { value: decision, alsoWake: (grants.length > 0 ? asking : named).map(({ wait }) => wait.runId) };
      }),

    async resolve({ as, result, ...call }) {
      const value = { as, result: admit(result, 'The result') };
      return reply('uncertain', call, value, ({ wait, number }) => {
        const isRequest = as === 'done' && readStep(db, wait.runId, number, 'tool').tool === 'http_request';
        if (!isRequest) return { value };
        const answer = reportedResult(value.result);
        const warning = `No answer was seen. A person marked this as done, so the program got the status ${answer.status}.`;
        return { value: { as, result: answer, warning } };
      });
    },

    async signal({ id, idempotencyKey, payload, ...filter }) {
      const content = { ...filter, payload: admit(payload, 'The payload') };
      return move(id, (run) => {
        const request = keyedRequest(db, id, idempotencyKey, content);
        if (request.appliedTo()) return [];
        request.record(id);
        if (run.finishedAt !== undefined) return [];
        storeSignal(db, id, { id: idempotencyKey ?? newId(), ...content });
        const listening = waitsUnder(db, run).filter(
          ({ wait }) => wait.kind === 'signal' && signalAddress(wait) === signalAddress(filter),
        );
        return [id, ...listening.map(({ wait }) => wait.runId)];
      });
    },
  };
}

const isOfKind =
  <Kind extends Asking>(kind: Kind) =>
  (open: OpenWait): open is WaitOf<Kind> =>
    open.wait.kind === kind;

/** The grant that a decision amounts to, if any. */
function grantFor({ wait }: WaitOf<'consent'>, decision: ConsentDecision): { runId: string; grant: Grant }[] {
  const { runId, ability, resource, similar, preview, cap } = wait;
  if (decision === 'deny') return [];
  if (cap) return [{ runId, grant: { ability, resource } }];
  if (decision === 'once') return [];
  if (wait.held) {
    const cause = `"${preview.title}" is held back because this run continues another, and no grant covers that.`;
    throw new Failure('invalid_answer', `${cause} Answer "once" or "deny".`);
  }
  if (decision !== 'similar') return [{ runId, grant: { ability, resource } }];
  if (similar) return [{ runId, grant: { ability, resource: similar } }];
  const remedy = 'Allow it once, or for this run.';
  throw new Failure('invalid_answer', `"${preview.title}" is not a request that others can be similar to. ${remedy}`);
}

function findWait<Kind extends Asking>(
  waits: OpenWait[],
  kind: Kind,
  run: StoredRun,
  key?: string,
): WaitOf<Kind> | undefined {
  const matches = waits.filter(isOfKind(kind)).filter(({ wait }) => (key ?? wait.key) === wait.key);
  const own = key === undefined ? undefined : matches.find(({ wait }) => wait.runId === run.id);
  if (own || matches.length <= 1) return own ?? matches[0];
  throw ambiguity(matches.map(({ wait }) => wait));
}

function nothingWaits(run: StoredRun, kind: Asking, key?: string): Failure {
  const state = run.cancelling && run.finishedAt === undefined ? 'being cancelled' : run.status;
  const which = key === undefined ? '' : ` "${key}"`;
  return new Failure('not_waiting', `Run ${run.id} is ${state}, and has no open ${NAMES[kind]}${which}.`);
}

function checkAnswer({ kind, schema = true }: Question, given: Json): Json {
  const isApproval = kind === 'approval';
  const answer = isApproval && typeof given === 'boolean' ? { approved: given } : given;
  const issues = issuesWithFiles(isApproval ? APPROVAL : schema, answer);
  if (issues.length === 0) return answer;
  throw misfit(issues, isApproval ? 'Answer true, false or {"approved": true, "note": "…"}.' : undefined);
}

const misfit = (issues: SchemaIssue[], hint = describeIssues(issues)): Failure =>
  new Failure('invalid_answer', `This answer does not fit the question. ${hint}`, { data: issues });
