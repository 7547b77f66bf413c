import type { BuildOptions, Snapshot } from '#shared/formats/format';
import { contentDigest } from '../../base/digest';
import type { Formats } from '../../formats';

/**
 * Builds whatever in a closure is not built yet, so that it runs with nothing but its snapshot. This may install
 * packages, so it comes after every check of what is authorized.
 */
export async function buildSnapshot(formats: Formats, root: Snapshot, options: BuildOptions): Promise<Snapshot> {
  const finished = new Map<Snapshot, Snapshot>();

  async function visit(snapshot: Snapshot): Promise<Snapshot> {
    const dependencies = new Map<string, Snapshot>();
    for (const [reference, next] of snapshot.dependencies) {
      dependencies.set(reference, finished.get(next) ?? (await visit(next)));
    }
    options.signal?.throwIfAborted();
    const source = snapshot.built ? undefined : await formats.get(snapshot.format).build?.(snapshot.source, options);
    const built = { ...snapshot, dependencies, ...(source && { source, built: contentDigest(source) }) };
    finished.set(snapshot, built);
    return built;
  }

  return visit(root);
}
