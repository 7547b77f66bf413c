import { type Command, Option } from 'commander';
import type { TemporalServer } from '#shared/contract/engines';
import { TEMPORAL_DEFAULTS } from '#shared/temporal-defaults';

export interface TemporalOptions {
  temporal?: string;
  namespace: string;
  taskQueue: string;
  tls?: boolean;
  tlsCa?: string;
  tlsCert?: string;
  tlsKey?: string;
  blobs?: string;
}

/** `own` are the command's other options that mean something only with `--temporal`. */
export function addTemporalOptions(command: Command, purpose: string, ...own: Option[]): void {
  const dependent = [
    ...own,
    new Option('--namespace <name>', 'the Temporal namespace').default(TEMPORAL_DEFAULTS.namespace),
    new Option('--task-queue <name>', 'the task queue that the workers serve').default(TEMPORAL_DEFAULTS.taskQueue),
    new Option('--blobs <dir>', 'the shared folder through which large programs and values travel'),
    new Option('--tls', 'use TLS, as is the default with TEMPORAL_API_KEY or any --tls-… option'),
    new Option('--no-tls', 'use no TLS, and so no API key').conflicts(['tlsCa', 'tlsCert', 'tlsKey']),
    new Option('--tls-ca <file>', "the authority that signed the server's certificate"),
    new Option('--tls-cert <file>', 'the certificate by which the server knows this machine'),
    new Option('--tls-key <file>', "that certificate's private key"),
  ];
  for (const option of [new Option('--temporal <address>', purpose), ...dependent]) {
    command.addOption(option.helpGroup('Temporal:'));
  }
  // Were they ignored, a run that was meant for a server would happen here.
  command.hook('preAction', () => {
    const stray = dependent.find((option) => command.getOptionValueSource(option.attributeName()) === 'cli');
    if (stray && command.opts().temporal === undefined)
      command.error(`error: ${stray.long} needs --temporal <address>`);
  });
}

export function serverOf(options: TemporalOptions): TemporalServer | undefined {
  const { temporal: address, namespace, taskQueue, blobs, tlsCa: caFile, tlsCert: certFile, tlsKey: keyFile } = options;
  if (address === undefined) return undefined;
  const tls = options.tls ?? Boolean(caFile || certFile || keyFile || process.env.TEMPORAL_API_KEY);
  return { address, namespace, taskQueue, tls, caFile, certFile, keyFile, blobs };
}
