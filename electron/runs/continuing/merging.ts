// One past from those of several runs, each of which may have reused much of another.
import { identityOf, isVainTry } from '#shared/reuse/matcher';
import { amended, type Past, type PastCall, refused } from '#shared/reuse/past';
import { readBy, touchedBy } from '#shared/reuse/touches';
import { toolDeclaration } from '#shared/tools/declarations';
import { addressOf } from './refusals';

/** The same occurrence of the same call has the same slot in every past. */
function slotsOf(past: Past): [slot: string, call: PastCall][] {
  const counts = new Map<string, number>();
  return past.map((call) => {
    const name = `${identityOf(call)} ${isVainTry(call) && call.refusal !== 'deleted'}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return [`${name} ${counts.get(name)}`, call];
  });
}

const readsService = ({ tool = '', isEffect, result }: PastCall): boolean =>
  result !== undefined && !isEffect && toolDeclaration(tool)?.ability === 'network';

/**
 * Nobody can look at a service as at a folder. So what a run read from one gives way to what a later run had for the
 * same read, and is out of date if a later run changed the service and never came to it. The pasts are newest first.
 */
export function withoutOvertakenReads(pasts: Past[]): Past[] {
  const answered = new Set<string>();
  return pasts.map((past, index) => {
    if (!past.some(readsService)) return past;
    const known = new Set(past.map(({ step }) => addressOf(step)));
    const later = pasts.slice(0, index).flat();
    const unseen = later.filter(({ isEffect, step }) => isEffect && !known.has(addressOf(step)));
    const touched = new Set(unseen.flatMap((effect) => touchedBy(effect)));
    return slotsOf(past).map(([slot, call]) => {
      if (!readsService(call)) return call;
      const isOvertaken = answered.has(slot) || readBy(call).some((subject) => touched.has(subject));
      answered.add(slot);
      return isOvertaken ? refused(call, 'changed') : call;
    });
  });
}

const worthOf = ({ result, isEffect }: PastCall): number => (result ? 2 : Number(isEffect));

/** Each slot stays where the first past that has it puts it, and holds the first result that any has for it. */
export function mergePasts(pasts: Past[]): Past {
  const merged = new Map<string, PastCall>();
  const mergedIds = new Map<string, string>();
  for (const [slot, call] of pasts.flatMap(slotsOf)) {
    const first = merged.get(slot);
    mergedIds.set(call.id, first?.id ?? call.id);
    if (!first) merged.set(slot, call);
    else if (worthOf(call) > worthOf(first)) merged.set(slot, amended(call, { id: first.id, within: first.within }));
  }
  return [...merged.values()].map((call) => amended(call, { within: mergedIds.get(call.within) ?? call.within }));
}
