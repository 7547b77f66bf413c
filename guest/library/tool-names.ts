import { TOOL_FUNCTIONS } from '#shared/formats/typescript/exports';
import { bash, exec, executeCode } from './commands';
import { applyPatch, edit, glob, grep, list, move, pdf, read, readText, sendFile, write } from './files';
import { gitDiff, gitLog, gitScope, gitShow, gitStatus } from './git';
import { connectionNames, webFetch, webSearch } from './network';

/** The functions that each call one built-in tool. */
export interface ToolFunctions {
  bash: typeof bash;
  exec: typeof exec;
  executeCode: typeof executeCode;
  applyPatch: typeof applyPatch;
  edit: typeof edit;
  glob: typeof glob;
  grep: typeof grep;
  list: typeof list;
  move: typeof move;
  pdf: typeof pdf;
  read: typeof read;
  readText: typeof readText;
  sendFile: typeof sendFile;
  write: typeof write;
  gitDiff: typeof gitDiff;
  gitLog: typeof gitLog;
  gitScope: typeof gitScope;
  gitShow: typeof gitShow;
  gitStatus: typeof gitStatus;
  webFetch: typeof webFetch;
  webSearch: typeof webSearch;
}

const FUNCTIONS: ToolFunctions = {
  ...{ bash, exec, executeCode, webFetch, webSearch },
  ...{ applyPatch, edit, glob, grep, list, move, pdf, read, readText, sendFile, write },
  ...{ gitDiff, gitLog, gitScope, gitShow, gitStatus },
};

/** The name by which the host knows a function of the library, or a connection, that an agent is given. */
export function toolNameOf(given: object): string | undefined {
  const connection = connectionNames.get(given);
  if (connection !== undefined) return `connection:${connection}`;
  return Object.entries(TOOL_FUNCTIONS).find(([name]) => FUNCTIONS[name as keyof ToolFunctions] === given)?.[1];
}
