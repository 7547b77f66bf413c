import type { Writer } from '../../format';
import { instructions } from './guide';
import { read } from './reply';

export const typeScriptWriter: Writer = { format: 'typescript', product: 'a TypeScript program', instructions, read };
