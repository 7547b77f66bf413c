import { z } from 'zod';
import type { Ability } from '../abilities';
import type { JsonSchema } from '../json';
import type { Proposal } from './authoring';
import type { FormatInfo } from './catalog';
import { returns } from './procedure';
import { type Run, startRequest } from './runs';

/** The program that the agent's runs are of. */
export const AUTHOR_AGENT = 'author_agent';

/** In snake_case, since programs and the command line get it as it is. */
export type ProgramMatch = {
  workflow_id: string;
  /** Null for a program that is not published. */
  revision: string | null;
  name: string;
  summary: string;
  tags: string[];
  retrieval_score: number;
  matched_terms: string[];
  input_schema: JsonSchema;
  output_schema: JsonSchema;
  /** Always empty: being found grants nothing. */
  permissions: string[];
  abilities: Ability[];
  connections?: string[];
};

/** The output of a run that created or revised a program. */
export type Authored = { workflow_id: string; revision: string };

/** A draft that has passed its tests. `key` is that of the consent that publishes it. */
export type Review = Proposal & {
  key: string;
  testOutput: string;
  /** Another revision was published after the agent began, so this one would be refused. */
  isOvertaken: boolean;
};

const terms = startRequest.pick({ allow: true }).extend({
  task: z.string(),
  /** The folder that the agent may read. Without one it reads nothing. */
  workdir: z.string().optional(),
  /** Wait for a person's consent before publishing. */
  review: z.boolean().optional(),
});

export const authorRequest = z.discriminatedUnion('action', [
  terms.extend({
    action: z.enum(['create', 'auto']),
    /** That of a new program, unless the task asks for another. Left out, it is `python`, which scripts rely on. */
    format: z.string().optional(),
  }),
  terms.extend({ action: z.literal('revise'), program: z.string() }),
]);
export type AuthorRequest = z.infer<typeof authorRequest>;

export const author = {
  /** The usable programs that share the most words with the task. It asks no model. */
  search: returns<{ workflows: ProgramMatch[] }>().input(z.object({ task: z.string() })),
  /** The formats that the agent writes, and so can revise. The app offers the first. */
  formats: returns<FormatInfo[]>(),
  /** The agent's work is an ordinary run, to be followed, cancelled and resumed as any other. */
  start: returns<Run>().input(authorRequest),
  review: returns<Review>().input(z.object({ id: z.string() })),
};
