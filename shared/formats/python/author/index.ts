import type { Writer } from '../../format';
import { FORMAT_ID } from '../layout';
import { instructions } from './guide';
import { read } from './reply';

export const pythonWriter: Writer = { format: FORMAT_ID, product: 'a Python package', instructions, read };
