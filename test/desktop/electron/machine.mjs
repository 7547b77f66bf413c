// What the parts of the stand-in share: the machine that it acts as, and what a person would see on it.

/** `platform`, `packaged`, `execPath`, `keyring`, `signed`, `proxy` and `answers`; see `launch` in ../launch.ts. */
export const machine = JSON.parse(process.argv[2]);

export const screen = { badge: undefined, bounces: 0, dialogs: [], notifications: [], opened: [], clipboard: '' };

export const life = { ready: false };

export function afterReady(what) {
  if (!life.ready) throw new Error(`${what} cannot be used before the app is ready`);
}

export function beforeReady(what) {
  if (life.ready) throw new Error(`${what} must be called before the app is ready`);
}

/** The members that Electron's documentation gives only to these systems. */
export const on = (platforms, members) => (platforms.split(' ').includes(machine.platform) ? members : {});

/** Reading a member that the stand-in lacks is an error, so nothing new passes by doing nothing. */
export function strict(name, object) {
  return new Proxy(object, {
    get(target, key) {
      const isProbe = typeof key === 'symbol' || key.startsWith('_') || key === 'then';
      if (!isProbe && !(key in target)) throw new Error(`The stand-in has no ${name}.${key} on ${machine.platform}`);
      return target[key];
    },
  });
}
