import { isFailure } from '#shared/failure';
import type { Catalog } from '../catalog';
import { type ProgramTool, programTool } from './tools';

/** Gives the usable programs as they are on disk now. */
export type Offer = () => Promise<ProgramTool[]>;

export function createOffer(catalog: Catalog, { favorites = false }: { favorites?: boolean }): Offer {
  let described = new Map<string, ProgramTool>();

  async function describe(name: string): Promise<ProgramTool | undefined> {
    try {
      const { description, abilities } = await catalog.use({ name });
      return programTool(description, abilities);
    } catch (error) {
      // It broke after the scan, and must not take the others with it.
      if (!isFailure(error)) throw error;
    }
  }

  return async () => {
    // A source that cannot be read keeps its last good programs.
    await catalog.refresh().catch(() => {});
    const { entries, summarize } = await catalog.settled();
    const offered = new Map<string, ProgramTool>();
    for (const entry of entries) {
      const { name, usable, favorite, abilities } = summarize(entry);
      if (!usable || (favorites && !favorite)) continue;
      const key = JSON.stringify([name, entry.facts.digest, abilities]);
      const tool = described.get(key) ?? (await describe(name));
      if (tool) offered.set(key, tool);
    }
    described = offered;
    return [...offered.values()];
  };
}
