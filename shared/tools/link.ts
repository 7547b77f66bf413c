// The Link header of RFC 8288. The parsers on npm lose links after a parameter that has no value.

const QUOTED = /"(?:[^"\\]|\\.)*"/.source;
const LINK = new RegExp(`<([^<>]*)>((?:${QUOTED}|[^",<])*)`, 'g');
const PARAMETER = new RegExp(`;\\s*([^\\s;="]+)\\s*(?:=\\s*(${QUOTED}|[^;"]*))?`, 'g');

const unquote = (value: string): string => (value.startsWith('"') ? value.slice(1, -1).replace(/\\(.)/g, '$1') : value);

/** The target of the first link whose relations include `next`, as it is written. */
export function nextLink(header: string): string | undefined {
  for (const [, target = '', rest = ''] of header.matchAll(LINK)) {
    const parameters = [...rest.matchAll(PARAMETER)];
    const named = (wanted: string): string | undefined =>
      parameters.find(([, name]) => name?.toLowerCase() === wanted)?.[2];
    const relations = unquote(named('rel') ?? '').toLowerCase();
    // With an anchor, the link is about something other than this page.
    if (relations.split(/\s+/).includes('next') && !unquote(named('anchor') ?? '')) return target.trim();
  }
  return undefined;
}
