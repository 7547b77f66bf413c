import type { Command } from 'commander';
import type { WebhookRule } from '#shared/contract/triggers';
import type { Delivery } from '../../../triggers';
import { interrupted, type Session } from '../../session';
import { bytesOf, parseHeader, parseWhole } from './arguments';
import { addGroup } from './common';
import { detailReply, queuedReply } from './replies';

type IngestFlags = Omit<Delivery, 'headers' | 'body'> & { body: string; header?: Delivery['headers'] };

export function addWebhookCommands(parent: Command, session: Session): void {
  const { group, create, answer } = addGroup(parent, session, {
    kind: 'webhook',
    description: 'run a program when a signed request reaches this computer',
    examples: [
      `create notes release_notes --inputs '{"task": {"$from": "/body/range"}}'`,
      'create notes release_notes --secret-reference env:NOTES_SECRET',
      'rotate notes',
      'serve --bind 127.0.0.1:9000',
      'ingest notes --delivery-id d-1 --timestamp "$TIME" --signature "$SIGNATURE" --body @body.json',
    ],
    ruleOf: ({ secretReference, replayWindowSeconds, maxBodyBytes }: Partial<WebhookRule>) => ({
      kind: 'webhook',
      ...{ secretReference, replayWindowSeconds, maxBodyBytes },
    }),
  });
  create
    .option('--secret-reference <env:NAME>', 'read the secret from a variable; otherwise one is made and shown once')
    .option('--replay-window-seconds <n>', 'how far a timestamp may be from now: 60 to 3600, or 300', parseWhole)
    .option('--max-body-bytes <n>', 'a body limit below 1 MiB', parseWhole);

  group
    .command('rotate')
    .description('make a new secret and show it once; the old one stops working')
    .argument('<id>', 'the webhook')
    .action((id: string) => answer(async (triggers) => detailReply(await triggers.rotateSecret({ id }))));

  group
    .command('serve')
    .description('be a worker that listens for deliveries, until interrupted')
    .option('--bind <address>', 'a loopback address and port; otherwise REPERTOIRE_WEBHOOK_BIND, or 127.0.0.1:8787')
    .action(async ({ bind = process.env.REPERTOIRE_WEBHOOK_BIND }: { bind?: string }) => {
      const stop = interrupted();
      const host = await session.host({ resident: true, env: { ...process.env, REPERTOIRE_WEBHOOK_BIND: bind } });
      const url = await host.triggers.listen();
      session.reply({ json: { url }, text: `Listening for webhooks at ${url}. Press Ctrl+C to stop.` });
      await stop;
    });

  group
    .command('ingest')
    .description('take one signed delivery without HTTP, and queue its run')
    .argument('<id>', 'the webhook')
    .requiredOption('--delivery-id <id>', 'never used before')
    .requiredOption('--timestamp <time>', 'when it was signed, in RFC 3339')
    .requiredOption('--signature <hex>', 'HMAC-SHA256 of the timestamp, delivery id and body, joined by line feeds')
    .requiredOption('--body <json>', 'inline or as @FILE')
    .option('--header <name=value>', 'a header to pass on; may be repeated', parseHeader)
    .action((id: string, { header: headers = {}, body, ...delivery }: IngestFlags) =>
      answer(async (triggers) =>
        queuedReply(await triggers.ingest(id, { ...delivery, headers, body: await bytesOf(body) })),
      ),
    );
}
