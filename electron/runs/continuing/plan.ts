// What continuing would do, found by a rehearsal.
import { addUsage } from '#shared/agents/usage';
import type { ContinuePlan, NewCall, PlannedCall } from '#shared/contract/continuing';
import type { Usage } from '#shared/contract/runs';
import type { RunFiles } from '#shared/files';
import type { Snapshot } from '#shared/formats/format';
import type { Programs } from '#shared/formats/loaded';
import { isJsonObject, type Json } from '#shared/json';
import type { Past, PastCall } from '#shared/reuse/past';
import { type MissedCall, rehearse } from '#shared/reuse/rehearsal';
import type { EffectRequest } from '#shared/run-context';
import { runOptionsOf } from '#shared/run-options';
import { toolDeclaration } from '#shared/tools/declarations';
import { HTTP_TOOL } from '#shared/tools/names';
import { machineSurroundings } from '../../base/surroundings';
import type { Catalog } from '../../catalog';
import type { Database } from '../../store/database';
import type { Tools } from '../../tools';
import { toolScope } from '../core/consent';
import { nameCall } from '../core/naming';
import type { RunToStore } from '../store/runs';
import { findStep } from '../store/steps';
import { readNow, readsFolder } from './stale-reads';

type Deps = { db: Database; tools: Tools; catalog: Catalog; programs: Programs };

export type Forecast = Pick<
  ContinuePlan,
  'reused' | 'saved' | 'next' | 'reusableLater' | 'unmatched' | 'refused' | 'ending'
>;

/** These would store a file with the run. */
const KEEPS_A_FILE = ['load_file', 'send_file'];

/** A model request holds its whole conversation, which a list of them could not carry. */
const shownInput = (call: Pick<PastCall, 'tool' | 'input'>): Json =>
  call.tool === 'model_request' ? null : call.input;

const titleOf = (label: string, subject?: string): string => (subject ? `${label}: ${subject}` : label);

export async function forecast(
  { db, tools, catalog, programs }: Deps,
  { snapshot, input, terms, remote }: RunToStore,
  { past, files, signal }: { past: Past; files: RunFiles; signal: AbortSignal },
): Promise<Forecast> {
  function planned(call: PastCall): PlannedCall {
    const { kind, tool, label, usage, step } = call;
    const subject = step && findStep(db, step.runId, step.number, 'subject')?.subject;
    return { kind, tool, label: titleOf(label, subject), input: shownInput(call), usage, step };
  }

  /** What is free and changes nothing is done, so that the plan sees past it. */
  function improvise(call: MissedCall, request?: EffectRequest): Promise<Json> | undefined {
    const isRead = readsFolder(call) && terms.ceiling.includes('read') && !KEEPS_A_FILE.includes(call.tool ?? '');
    if (call.tool !== 'echo' && (remote || !isRead)) return undefined;
    const reading = readNow(tools, terms, call, signal);
    return reading.then(({ value, modelView }) => (request?.forModel && modelView ? { modelView } : value));
  }

  /** A request says for itself whether it only reads. One that cannot be prepared here goes by its method. */
  async function isEffect({ kind, tool = '', input: args }: MissedCall): Promise<boolean> {
    if (kind !== 'effect' || !isJsonObject(args)) return false;
    if (tool !== HTTP_TOOL) return toolDeclaration(tool)?.repeatable === false;
    const byMethod = !/^(get|head|options)$/i.test(String(args.method ?? 'GET'));
    if (remote) return byMethod;
    const preparing = tools.prepare(tool, args, { ...toolScope('', terms, () => []), files });
    return preparing.then(
      ({ repeatable }) => !repeatable,
      () => byMethod,
    );
  }

  const { reused, missed, matcher, ending } = await rehearse({
    ...{ past, programs, snapshot, input, files, signal, improvise },
    ...{ options: runOptionsOf(terms), surroundings: machineSurroundings(), now: Date.now(), defer: setImmediate },
    pinFromCatalog: async (name): Promise<Snapshot> => (await catalog.pin({ name })).snapshot,
  });

  async function newCall(call: MissedCall): Promise<NewCall> {
    const { kind, tool, place, match } = call;
    const { label, subject } = nameCall(place, call, tools.redact);
    const effect = await isEffect(call);
    const hold = effect ? matcher.holdFor({ ...call, label }) : undefined;
    return {
      ...{ kind, tool, label: titleOf(label, subject), input: tools.redact(shownInput(call)) },
      ...{ refusal: match?.refusal, step: match?.step, isEffect: effect },
      held: hold && { reason: hold.reason, old: planned(hold.old) },
    };
  }

  const shown = past.filter(({ kind }) => kind !== 'now');
  const left = new Set(matcher.left());
  const costs = reused.flatMap(({ usage }): Usage[] => (usage ? [usage] : []));
  return {
    reused: reused.map(planned),
    saved: costs.length > 0 ? costs.reduce((total, usage) => addUsage(total, usage)) : undefined,
    next: await Promise.all(missed.map(newCall)),
    reusableLater: ending ? 0 : shown.filter((call) => call.result && left.has(call)).length,
    unmatched: shown.filter((call) => call.isEffect && (left.has(call) || !call.result)).map(planned),
    refused: shown.flatMap((call) => (call.refusal ? [{ ...planned(call), refusal: call.refusal }] : [])),
    ending: ending && tools.redact(ending),
  };
}
