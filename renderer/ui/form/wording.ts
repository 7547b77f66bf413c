import type { Wording } from '#shared/schema';
import { formatCount } from '../format';

const FORMATS = new Map([
  ['date', 'a date, such as 2030-03-14'],
  ['time', 'a time, such as 09:30:00Z'],
  ['date-time', 'a date and time, such as 2030-03-14T09:30:00Z'],
  ['duration', 'a duration, such as PT1H30M'],
  ['email', 'an email address'],
  ['hostname', 'a host name, such as example.com'],
  ['ipv4', 'an IPv4 address'],
  ['ipv6', 'an IPv6 address'],
  ['uri', 'a whole address, such as https://example.com'],
  ['url', 'a whole address, such as https://example.com'],
  ['uuid', 'a UUID'],
  ['regex', 'a regular expression'],
]);

/** Beside a field, what to enter helps more than the rule that was broken. */
export const whatToEnter: Wording = (keyword, part) => {
  const rule = part[keyword];
  switch (keyword) {
    case 'minimum':
      return `Enter ${rule} or more.`;
    case 'maximum':
      return `Enter ${rule} or less.`;
    case 'exclusiveMinimum':
      return `Enter more than ${rule}.`;
    case 'exclusiveMaximum':
      return `Enter less than ${rule}.`;
    case 'multipleOf':
      return `Enter a multiple of ${rule}.`;
    case 'minLength':
      return `Enter at least ${formatCount(rule, 'character')}.`;
    case 'maxLength':
      return `Enter at most ${formatCount(rule, 'character')}.`;
    case 'minItems':
      return `Add at least ${formatCount(rule, 'item')}.`;
    case 'maxItems':
      return `Keep at most ${formatCount(rule, 'item')}.`;
    case 'uniqueItems':
      return 'Each item may be there only once.';
    case 'format':
      return FORMATS.has(rule) ? `Enter ${FORMATS.get(rule)}.` : undefined;
    case 'pattern': {
      // With no example that fits, the pattern itself is the only help.
      const example = [part.examples?.[0], part['x-placeholder'], exampleIn(part.description)].find(
        (text) => typeof text === 'string' && new RegExp(rule, 'u').test(text),
      );
      return example ? `Write it like ${example}.` : undefined;
    }
    default:
      return undefined;
  }
};

/** "Owner and name, such as acme/site." gives "acme/site". */
const exampleIn = (hint: unknown): string | undefined =>
  /\b(?:such as|for example|as in|e\.g\.)[,:]? [`"']?([^\s`"']*[^\s`"'.,;)])/i.exec(String(hint))?.[1];
