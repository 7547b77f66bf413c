import type { Service } from '#shared/contract/procedure';
import type { recordings } from '#shared/contract/recordings';
import type { RecordedTests } from '../publish/recorded-tests';
import type { Deps } from './deps';

export interface Recordings extends Service<typeof recordings>, RecordedTests {}

/** Each part is loaded when it is needed, since reading a recording takes a YAML parser. */
export function createRecordings(deps: Deps): Recordings {
  return {
    preview: async (request, signal) => (await import('./save')).preview(deps, request, signal),
    save: async (request, signal) => (await import('./save')).save(deps, request, signal),
    test: async (snapshot, options) => (await import('./suite')).testRecordings(deps, snapshot, options),
    update: async (path, options) => (await import('./update')).updateRecordings(deps, path, options),
  };
}
