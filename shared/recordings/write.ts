import type { Json } from '../json';
import { compact } from './compact';
import type { Recording } from './recording';
import { yamlText } from './yaml-text';

const HEADING = `# A recorded test. "repertoire workflows test" replays it offline, and with --update records it again.\n`;

/** The same recording always gives the same text. */
export function writeRecording(recording: Recording): string {
  const sections = Object.entries(compact(recording)).filter(([, value]) => value !== undefined);
  return HEADING + sections.map(([key, value]) => yamlText({ [key]: value as Json })).join('\n');
}
