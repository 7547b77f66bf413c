import type { Route } from './navigation';

/** The field of each page's route that stands in the path. The others make the query. */
const SUBJECTS = {
  chat: 'id',
  programs: 'id',
  runs: undefined,
  run: 'id',
  inbox: undefined,
  comparisons: undefined,
  comparison: 'id',
  compare: 'program',
  triggers: 'id',
  authoring: undefined,
  settings: 'section',
} satisfies Record<Route['page'], string | undefined>;

const isPage = (name: string): name is Route['page'] => Object.hasOwn(SUBJECTS, name);

/** It is a fragment, so that the same page serves every address and no server is told of it. */
export function addressOf({ page, ...fields }: Route): string {
  const given = Object.entries<string | undefined>(fields).filter((field): field is [string, string] => !!field[1]);
  const subject = given.find(([name]) => name === SUBJECTS[page]);
  const query = new URLSearchParams(given.filter((field) => field !== subject)).toString();
  return `#/${page}${subject ? `/${encodeURIComponent(subject[1])}` : ''}${query && `?${query}`}`;
}

/** Nothing for an address that names no page. */
export function routeAt(address: string): Route | undefined {
  const [, page = '', subject, query = ''] = /^#\/([a-z]+)(?:\/([^?&]+))?(?:\?(.*))?$/.exec(address) ?? [];
  if (!isPage(page) || (['run', 'comparison'].includes(page) && !subject)) return undefined;
  const named = subject && SUBJECTS[page] ? `${SUBJECTS[page]}=${subject}` : '';
  return { ...Object.fromEntries(new URLSearchParams(`${query}&${named}`)), page } as Route;
}
