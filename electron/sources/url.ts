import { isAbsolute } from 'node:path';
import { Failure } from '#shared/failure';
import { existingFolder } from '../base/paths';

/** The repository's name, as `git clone` would choose it. */
export const labelOf = (url: string): string => url.replace(/\/*(\.git)?\/*$/, '').replace(/^.*[/:\\]/, '') || url;

/** The URL is shown, stored and backed up, so it may hold no secret. A token can pass for a user name. */
export function refuseCredentials(url: string): void {
  if (!/^\s*(https?:\/\/[^/]*|[\w+]+:\/\/[^/]*:[^/]*)@/i.test(url)) return;
  throw new Failure(
    'url_has_credentials',
    "The URL holds a user name or password. Leave that out, and keep it in Git's credential helper.",
  );
}

/** Git runs in the data folder, where a relative path would mean something else. */
export function fullUrl(typed: string): string {
  return (!typed.includes(':') && !isAbsolute(typed) && existingFolder(typed)) || typed;
}
