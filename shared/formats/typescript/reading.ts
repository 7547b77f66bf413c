import type { ProgramSource } from '../format';
import { Constants } from './constants';
import { Meanings } from './meanings';
import { Project } from './project';
import { Types } from './types/read';

/** One reading of a program, in layers that each build on those before. All remember what they have worked out. */
export interface Reading {
  project: Project;
  meanings: Meanings;
  constants: Constants;
  types: Types;
}

export function startReading(source: ProgramSource): Reading {
  const project = new Project(source);
  const meanings = new Meanings(project);
  const constants = new Constants(project, meanings);
  return { project, meanings, constants, types: new Types({ project, meanings, constants }) };
}
