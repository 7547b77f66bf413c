import { Failure } from '#shared/failure';
import { contentDigest } from '../../../base/digest';
import type { LocalActivities } from '../activities';
import { unpackSnapshots } from '../packing';
import { PROTOCOL, usesFolder } from '../protocol';
import { answer, type Post } from './post';

const LEASE_MS = 30_000;

export function admitting(post: Post): Pick<LocalActivities, 'admit'> {
  return {
    admit: ({ protocol, terms, snapshot }, bytes) =>
      answer(post, 'The parsed program', async () => {
        if (protocol !== PROTOCOL) {
          throw new Failure(
            'worker_version',
            'This run and its worker come from different versions of Repertoire. Update the older one.',
          );
        }
        if (usesFolder(terms.ceiling) && !post.hasFolder) {
          throw new Failure(
            'bad_workdir',
            'The run needs a working folder, and was sent to a task queue that has none.',
          );
        }
        const snapshots = unpackSnapshots(snapshot, bytes);
        const altered = snapshots.find(({ source, digest }) => contentDigest(source) !== digest);
        if (altered) {
          throw new Failure(
            'digest_mismatch',
            `The files of "${altered.name}" do not match their digest, so it was not run.`,
          );
        }
        const programs = await Promise.all(snapshots.map(post.programs.load));
        return {
          definitions: programs.map(({ definition }) => definition),
          env: withoutSecrets(post.env),
          hasBlobs: post.hasBlobs,
          leaseMs: Number(post.env.REPERTOIRE_LEASE_MS) || LEASE_MS,
        };
      }),
  };
}

/** A driver may know which models are preferred and which providers have a key, but never the key. */
function withoutSecrets(env: NodeJS.ProcessEnv): Record<string, string> {
  const visible: Record<string, string> = {};
  for (const [name, value] of Object.entries(env)) {
    if (value && name.endsWith('_MODEL')) visible[name] = value;
    if (value && name.endsWith('_API_KEY')) visible[name] = 'present';
  }
  return visible;
}
