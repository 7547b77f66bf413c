import { afterAlways, DECISIONS, widerDecisions } from '#shared/consent-words';
import type { ConsentDecision, Run, WaitOf } from '#shared/contract/runs';
import { Failure, isFailure } from '#shared/failure';
import { isJsonObject, type Json } from '#shared/json';
import { revealed } from '#shared/text';
import { ambiguity, callsOf, groupWaits, type WaitGroup } from '#shared/wait-groups';
import type { Runs } from '../../../runs';
import type { Session } from '../../session';
import { locateFor } from '../input-options';
import { type JsonArgument, parseJson } from '../run-arguments';

/** `all` widens a decision from one request for consent to those on the same card. */
type Addressee = { id: string; key?: string; all?: boolean };

type Asking = WaitGroup<WaitOf<'consent'>>;

export const rootOf = async (runs: Runs, { id, parentId }: Run): Promise<string> =>
  parentId === undefined ? id : rootOf(runs, await runs.show({ id: parentId }));

export const parseAnswer = (text: string): JsonArgument =>
  DECISIONS.some((word) => word === text) ? { value: text } : parseJson(text);

/** A yes or no, in the form that an approval takes, counts as consent for once or as its refusal. */
function decisionIn(value: Json): ConsentDecision | undefined {
  const approved = isJsonObject(value) ? value.approved : value;
  if (typeof approved === 'boolean') return approved ? 'once' : 'deny';
  return DECISIONS.find((word) => word === value);
}

export async function answer(session: Session, runs: Runs, addressee: Addressee, value: Json): Promise<Run> {
  const { all, ...call } = addressee;
  const { waits } = await runs.show(call);
  const asks = (wanted: string): boolean => waits.some(({ kind, key }) => kind === wanted && (call.key ?? key) === key);
  const decision = decisionIn(value);
  if (asks('consent') && (all || !asks('question') || decision === value)) {
    if (!decision) {
      const isHeld = waits.every((wait) => wait.kind !== 'consent' || wait.held);
      const offered = isHeld ? ['once', 'deny'] : DECISIONS;
      throw new Failure('invalid_answer', `The run asks for consent. Answer with one of ${offered.join(', ')}.`);
    }
    return consent(session, runs, addressee, decision, groupWaits(waits.filter((wait) => wait.kind === 'consent')));
  }
  if (all) throw new Failure('not_waiting', `--all is for requests for consent, and run ${call.id} has none open.`);
  return runs.answerWith({ ...call, answer: value }, { locate: await locateFor() }).catch(async (error) => {
    // The run has moved on without the answer, and should not be left halfway.
    if (isFailure(error, 'expired')) await runs.settled(await rootOf(runs, await runs.show(call)));
    throw error;
  });
}

async function consent(
  session: Session,
  runs: Runs,
  { all, ...call }: Addressee,
  decision: ConsentDecision,
  groups: Asking[],
): Promise<Run> {
  const card = cardFor(call, groups);
  const named = card.find(({ key }) => key === call.key);
  const asking: Asking = named && !all ? [named] : card;
  const reach = widerDecisions(asking).find((offer) => offer.decision === decision)?.reach;
  if (decision === 'similar' && !reach && asking.length > 1) {
    throw new Failure('invalid_answer', 'These requests are not alike. Name one with --call, and leave out --all.');
  }
  // It does not matter which of them is named, when the grant is the same for each.
  const run = await runs.consent({ ...(all || reach || card[0].cap ? callsOf(asking) : call), decision });
  const [asked] = asking;
  const note = decision === 'always' && afterAlways(asked);
  if (note) session.progress(`${note}\n`);
  else if (reach && asked.ability === 'network') session.progress(revealed(`Allowed ${reach}.\n`));
  return run;
}

/** One answer never reaches past one card. A child may use the same key as its parent, whose own call comes first. */
function cardFor({ id, key }: Addressee, groups: Asking[]): Asking {
  const matches = groups.filter((group) => group.some((wait) => (key ?? wait.key) === wait.key));
  const own = key === undefined ? undefined : matches.find(([{ runId }]) => runId === id);
  const card = own ?? (matches.length === 1 ? matches[0] : undefined);
  if (card) return card;
  throw ambiguity(matches.map(([wait]) => wait));
}
