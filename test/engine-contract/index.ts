import { describe } from 'vitest';
import { tempFolder } from '../files';
import { agents } from './agents';
import { cancelling } from './cancelling';
import { caps } from './caps';
import { children } from './children';
import { consent } from './consent';
import { continuing } from './continuing';
import type { Open, OpenHost } from './engine';
import { manyCalls } from './many-calls';
import { reopening } from './reopening';
import { replaying } from './replaying';
import { requests } from './requests';
import { reusing } from './reusing';
import { scripts } from './scripts';
import { signingIn } from './signing-in';
import { spending } from './spending';
import { starting } from './starting';
import { uncertainty } from './uncertainty';
import { values } from './values';
import { waiting } from './waiting';

/** What every engine must do. The tests talk only to `host.runs` and `host.continuing`, and count effects in the working folder. */
export function engineContract(openHost: OpenHost) {
  const open: Open = async ({ home = tempFolder(), ...more } = {}) => ({
    ...(await openHost({ home, ...more })),
    home,
  });
  const parts = {
    starting,
    consent,
    waiting,
    children,
    cancelling,
    uncertainty,
    reopening,
    replaying,
    reusing,
    continuing,
    manyCalls,
    scripts,
    spending,
    caps,
    values,
    agents,
    requests,
    signingIn,
  };
  for (const [name, part] of Object.entries(parts)) describe(name, () => part(open));
}
