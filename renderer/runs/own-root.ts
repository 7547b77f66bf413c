import { AUTHOR_AGENT } from '#shared/contract/author';
import type { RunSummary } from '#shared/contract/runs';

/** A whole, real run of a program that can be edited: no child, no trial, and not the author agent's. */
export const isOwnRoot = ({ parentId, trial, program }: RunSummary): boolean =>
  parentId === undefined && !trial && program !== AUTHOR_AGENT;
