import { Failure } from '#shared/failure';

/** A count or a size that the environment sets. Gives nothing when it does not. */
export function numberSetting(env: NodeJS.ProcessEnv, name: string): number | undefined {
  const text = env[name]?.trim();
  if (!text) return undefined;
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new Failure('invalid_setting', `${name} must be a whole number from 1 to 999999999, but is "${text}".`);
}
