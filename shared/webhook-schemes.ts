export const WEBHOOK_PATH = '/v1/workflow-webhooks/';

export const WEBHOOK_SCHEMES = ['colossus', 'github', 'stripe', 'slack', 'standard'] as const;
export type WebhookScheme = (typeof WEBHOOK_SCHEMES)[number];

interface SchemeInfo {
  label: string;
  /** What starts a run, as a webhook's summary. */
  summary: string;
  /** Where the service shows the secret, for one that issues it and takes none of ours. */
  issuedAt?: string;
}

export const SCHEME_INFO: Record<WebhookScheme, SchemeInfo> = {
  colossus: { label: 'Your own script', summary: 'On a signed request' },
  github: { label: 'GitHub', summary: 'On an event from GitHub' },
  stripe: {
    label: 'Stripe',
    summary: 'On an event from Stripe',
    issuedAt: 'Stripe shows it as the endpoint’s signing secret, once it has the address.',
  },
  slack: {
    label: 'Slack',
    summary: 'On an event or command from Slack',
    issuedAt: 'Slack shows it as the app’s Signing Secret, under Basic Information.',
  },
  standard: { label: 'Standard Webhooks', summary: 'On a Standard Webhooks message' },
};
