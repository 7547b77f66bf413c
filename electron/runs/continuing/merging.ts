// One past from those of several runs, each of which may have reused much of another.
import { identityOf, isVainTry } from '#shared/reuse/matcher';
import { amended, type Past, type PastCall } from '#shared/reuse/past';

/** The same occurrence of the same call has the same slot in every past. */
function slotsOf(past: Past): [slot: string, call: PastCall][] {
  const counts = new Map<string, number>();
  return past.map((call) => {
    const name = `${identityOf(call)} ${isVainTry(call) && call.refusal !== 'deleted'}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return [`${name} ${counts.get(name)}`, call];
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
