import type { Parsed } from '../declarative/problems';
import { type Dialect, parseYaml } from '../declarative/yaml';

const dialect: Dialect = ({ value, written, quoted }, [section]) => {
  // `version: 1.0` is the text "1.0".
  if (section === 'metadata' && typeof value === 'number') return { value: written };
  const inStep = section === 'steps' || section === 'compensation';
  if (!inStep || quoted || !/^(yes|no|on|off)$/i.test(written)) return undefined;
  const truth = /^(yes|on)$/i.test(written);
  const message = `In a step, a bare ${written} is read as ${truth}. Write ${truth}, or quote it to mean the word.`;
  return { value: truth, warning: { code: 'bare-boolean', message } };
};

export const parseWorkflow = (text: string): Parsed => parseYaml(text, dialect);
