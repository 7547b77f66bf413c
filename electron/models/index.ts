import type { models } from '#shared/contract/models';
import type { Service } from '#shared/contract/procedure';
import type { Foundation } from '../foundation';
import type { Tool } from '../tools/tool';

export interface Models extends Service<typeof models> {
  /** The registry's `model_request`. */
  tool: Tool;
  /** The keys in use, so that they can be kept out of the journal. */
  secretValues(): string[];
}

export function createModels(_deps: Foundation): Models {
  return { secretValues: () => [] } as unknown as Models;
}
