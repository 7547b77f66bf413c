import { expect, it } from 'vitest';
import { searchPrograms } from './search';

const programs = [
  { name: 'csv_check', summary: 'Reports types, blanks, duplicates and malformed rows in a table.', tags: ['data'] },
  { name: 'release_notes', summary: 'Groups the commits between two refs.', tags: ['git'] },
  { name: 'weekly-report', summary: 'Writes a report from the release notes.', tags: ['git'] },
  { name: '週報', summary: 'Résumé de la semaine', tags: [] },
];

it.each([
  ['', ['csv_check', 'release_notes', 'weekly-report', '週報']],
  ['rlsnts', ['release_notes']],
  ['release notes', ['release_notes', 'weekly-report']],
  ['csv-check', ['csv_check']],
  ['weekly_report', ['weekly-report']],
  ['ＣＳＶ check', ['csv_check']],
  ['DUPLICATES', ['csv_check']],
  ['git weekly', ['weekly-report']],
  ['週', ['週報']],
  ['resume', ['週報']],
  ['zzz', []],
])('finds %j', (query, names) => expect(searchPrograms(programs, query).map(({ name }) => name)).toEqual(names));
