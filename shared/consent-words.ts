import type { Consent, ConsentDecision, Hold, WaitOf } from './contract/runs';
import type { TriggerAddress } from './contract/triggers';
import type { WaitGroup } from './wait-groups';

export const DECISIONS = ['once', 'similar', 'run', 'always', 'deny'] as const;

export const triggerName = ({ kind, id }: TriggerAddress): string => `the ${kind} ${id}`;

/** All that a grant covers, to follow "allows". It reads the resources as the tools word them. */
export function coveredBy({ ability, resource }: Pick<Consent, 'ability' | 'resource'>): string {
  if (ability !== 'network')
    return resource ? `the ${ability} ability for ${resource}` : `any use of the ${ability} ability`;
  if (!resource) return 'any use of the network by commands, web reads and MCP tools';
  if (/^(reads from|changes to) /.test(resource)) return `all ${resource}`;
  if (/^https?:\/\//.test(resource)) return `all reads from ${resource}`;
  return /^[A-Z]+ \//.test(resource) ? `every ${resource}` : `all calls of ${resource}`;
}

/** The same, to stand alone in a list. */
export const grantLabel = (grant: Pick<Consent, 'ability' | 'resource'>): string =>
  coveredBy(grant).replace(/^./, (letter) => letter.toUpperCase());

const HOLDS: Record<Hold['reason'], string> = {
  repeats: 'An earlier run already sent this, so allowing it may do it twice.',
  unmatched:
    'An earlier run did something that this one has not come to. If this is its new form, it would be done twice.',
  failed:
    'An earlier run sent something that then failed. It may have happened all the same, and this may do it twice.',
  approval: 'An approval was reused from an earlier run. It was given before the program changed, and not for this.',
};

/** Why an effect waits whatever the grants. */
export const holdWords = ({ reason }: Hold): string => HOLDS[reason];

export type WiderDecision = Exclude<ConsentDecision, 'once' | 'deny'>;

/** The decisions on offer that go beyond what is shown, each with how far it goes. */
export function widerDecisions(group: WaitGroup<WaitOf<'consent'>>): { decision: WiderDecision; reach: string }[] {
  const [wait] = group;
  const { ability, similar, keeper, trigger } = wait;
  const offers: { decision: WiderDecision; reach: string }[] = [];
  if (wait.cap || wait.held) return offers;
  if (similar && group.every((other) => other.similar === similar)) {
    const reach = `${coveredBy({ ability, resource: similar })}, with any query, headers and body, until this run ends`;
    offers.push({ decision: 'similar', reach });
  }
  offers.push({ decision: 'run', reach: `${coveredBy(wait)}, until this run ends` });
  const lasting = trigger
    ? `in every run of ${triggerName(trigger)}, until you edit that`
    : 'in every run of this exact code, until you withdraw it';
  if (keeper) offers.push({ decision: 'always', reach: `${coveredBy(wait)}, ${lasting}` });
  return offers;
}

/** A list is read a page at a time, so allowing one read of a connection would only bring the next card. */
export const usualDecision = ({ ability, resource }: Pick<Consent, 'ability' | 'resource'>): ConsentDecision =>
  ability === 'network' && resource?.startsWith('reads from ') ? 'run' : 'once';

/** What became of an "always allow", where that is not the usual standing grant. */
export function afterAlways({ keeper, trigger, cap }: WaitOf<'consent'>): string | undefined {
  if (cap) return 'Allowed for this run only. "repertoire settings caps set" changes the cap for later runs.';
  if (keeper === 'program') return undefined;
  if (keeper && trigger) return `Added to ${triggerName(trigger)}. Its later runs will not ask for this.`;
  const cause = trigger
    ? `${triggerName(trigger)} has been changed or removed since`
    : 'the program was picked while running';
  return `Allowed for this run only, because ${cause}.`;
}
