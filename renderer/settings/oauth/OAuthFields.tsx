import { type ComponentProps, type ReactNode, useState } from 'react';
import { type OAuthSettings, oauthSettings } from '#shared/contract/oauth';
import { checked } from '#shared/contract/procedure';
import { DEFAULT_REDIRECT } from '#shared/sign-in-target';
import { Field } from '../../ui/Field';
import { Input } from '../../ui/Input';

/** What a person has typed. */
export type OAuthEntries = Record<keyof OAuthSettings | 'clientSecret', string>;

export const oauthEntries = (settings: OAuthSettings = {}): OAuthEntries => ({
  clientId: settings.clientId ?? '',
  clientSecret: '',
  authorizationUrl: settings.authorizationUrl ?? '',
  tokenUrl: settings.tokenUrl ?? '',
  scopes: settings.scopes?.join(' ') ?? '',
  redirectUrl: settings.redirectUrl ?? '',
});

/** Throws what is wrong with them. */
export function readOAuth(entries: OAuthEntries): { settings: OAuthSettings; clientSecret?: string } {
  const typed = Object.entries(entries).flatMap(([key, text]) => (text.trim() ? [[key, text.trim()]] : []));
  const { clientSecret, scopes, ...rest }: Partial<OAuthEntries> = Object.fromEntries(typed);
  const settings = checked(oauthSettings, { ...rest, ...(scopes && { scopes: scopes.split(/\s+/) }) });
  return { settings, clientSecret };
}

type OAuthFieldsProps = { entries: OAuthEntries; onChange(entries: OAuthEntries): void };

/** For a service that does not set up a sign-in by itself. They stay folded away until one is filled in. */
export function OAuthFields({ entries, onChange }: OAuthFieldsProps): ReactNode {
  const field = (key: keyof OAuthEntries, label: string, input?: ComponentProps<typeof Input>): ReactNode => (
    <Field label={label}>
      {(control) => (
        <Input
          {...control}
          {...input}
          autoComplete="off"
          spellCheck={false}
          className="font-mono text-xs"
          value={entries[key]}
          onChange={(event) => onChange({ ...entries, [key]: event.target.value })}
        />
      )}
    </Field>
  );
  const [startsOpen] = useState(Object.values(entries).some(Boolean));
  const [hadApp] = useState(entries.clientId !== '');
  return (
    <details open={startsOpen}>
      <summary className="w-fit disclosure text-muted">Sign in with your own OAuth app</summary>
      <p className="mt-1 text-faint text-xs">Only for a service that asks for one. Fill in what it needs.</p>
      <div className="mt-3 grid grid-cols-2 gap-3">
        {field('clientId', 'Client ID')}
        {field('clientSecret', 'Client secret', {
          type: 'password',
          placeholder: hadApp ? 'Empty keeps it' : undefined,
        })}
        {field('authorizationUrl', 'Authorization URL', { placeholder: 'Found by itself' })}
        {field('tokenUrl', 'Token URL', { placeholder: 'Found by itself' })}
        {field('scopes', 'Scopes', { placeholder: 'Separated by spaces' })}
        {field('redirectUrl', 'Redirect URL', { placeholder: DEFAULT_REDIRECT })}
      </div>
      <p className="mt-2 text-faint text-xs">Give your app the same redirect URL. No port means any free one.</p>
    </details>
  );
}
