import type { ProgramSummary } from '#shared/contract/catalog';
import { usePrograms } from '../programs/catalog';

/** The program that is published under this name. While it is revoked, the name alone may mean another. */
export const usePublished = (name?: string): ProgramSummary | undefined =>
  usePrograms().find((program) => program.name === name && program.revision);
