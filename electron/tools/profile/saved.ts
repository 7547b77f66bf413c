import type { Service } from '#shared/contract/procedure';
import type { tools } from '#shared/contract/tools';
import { type Json, parseJson, stringifyJson } from '#shared/json';
import type { Foundation } from '../../foundation';
import type { Profile } from './profile';

export interface SavedProfiles extends Pick<Service<typeof tools>, 'profile' | 'setProfile'> {
  /** The sandbox profile for a new run: `yaml` if given, else the one saved for the program, else null. */
  pinProfile(program: string, yaml?: string): Promise<Json>;
}

const parse = async (yaml: string): Promise<Profile> => (await import('./parse')).parseProfile(yaml);

export function savedProfiles({ db, events }: Pick<Foundation, 'db' | 'events'>): SavedProfiles {
  function saved(program: string): string | null {
    const row = db.get<{ yaml_json: string }>('SELECT yaml_json FROM sandbox_profiles WHERE program = ?', program);
    return row ? parseJson<string>(row.yaml_json) : null;
  }

  return {
    profile: async ({ program }) => saved(program),
    async setProfile({ program, yaml }) {
      if (yaml === null) db.run('DELETE FROM sandbox_profiles WHERE program = ?', program);
      else {
        await parse(yaml);
        db.run('INSERT OR REPLACE INTO sandbox_profiles VALUES (?, ?)', program, stringifyJson(yaml));
      }
      events.changed('tools');
    },
    async pinProfile(program, given) {
      const yaml = given ?? saved(program);
      return yaml === null ? null : parse(yaml);
    },
  };
}
