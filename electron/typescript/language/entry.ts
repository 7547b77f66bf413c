// The language service's thread, which is bundled by itself.
import type { ProgramSource } from '#shared/formats/format';
import { callHelp, hover } from './explanations';
import { problems } from './problems';
import { createProject } from './project';
import { explain, suggest } from './suggestions';

const ANSWERS = { problems, suggest, explain, hover, callHelp };
export type Answers = typeof ANSWERS;

/** `about` is the rest of the question's input, which the contract has checked. */
export type Job = { question: keyof Answers; source: ProgramSource; about: object };

const project = createProject();

export default function answer({ question, source, about }: Job): unknown {
  project.load(source);
  if ('file' in about && !project.files().includes(String(about.file))) return null;
  return ANSWERS[question](project, about as never);
}
