import { LRUCache } from 'lru-cache';
import { isFailure } from '#shared/failure';
import type { Catalog } from '../catalog';
import { type ProgramTool, programTool } from './tools';

const MOST_REMEMBERED = 20_000;

/** Gives the usable programs as they are on disk now. */
export type Offer = () => Promise<ProgramTool[]>;

export function createOffer(catalog: Catalog, { favorites = false }: { favorites?: boolean }): Offer {
  // Describing reads a program's files again, and every call asks for the whole offer.
  const described = new LRUCache<string, ProgramTool>({ max: MOST_REMEMBERED });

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
    const offered: ProgramTool[] = [];
    for (const entry of entries) {
      const { name, reference, usable, favorite, abilities } = summarize(entry);
      // A tool is known by its name, so a starter that has lost its own is left out.
      if (!usable || reference !== name || (favorites && !favorite)) continue;
      const key = JSON.stringify([name, entry.facts.digest, abilities]);
      const tool = described.get(key) ?? (await describe(name));
      if (!tool) continue;
      described.set(key, tool);
      offered.push(tool);
    }
    return offered;
  };
}
