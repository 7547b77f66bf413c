import { type Command, Option } from 'commander';
import { Failure } from '#shared/failure';
import { isJsonObject, type Json } from '#shared/json';
import { readJson } from '../input-file';
import { parseJson } from './run-arguments';

export interface InputOptions {
  task?: string;
  input?: string;
  inputs?: () => Promise<Json>;
}

/** Gives a reader of the value, since commander cannot wait for a file. */
function parseJsonOrFile(text: string): () => Promise<Json> {
  if (text.startsWith('@')) return () => readJson(text.slice(1));
  const { value } = parseJson(text);
  return async () => value;
}

/** The ways to give a run its input, which are the same whether it starts now or by a trigger. */
export function addInputOptions(command: Command): Command {
  return command
    .option('--task <text>', 'the task, in words')
    .option('--input <file>', 'a JSON file that holds the input, or - for stdin')
    .addOption(
      new Option('--inputs <json>', 'the input itself, or @FILE').argParser(parseJsonOrFile).conflicts('input'),
    );
}

/** Gives nothing when none of the options is there. */
export async function inputOf({ task, input: file, inputs }: InputOptions): Promise<Json | undefined> {
  const input = await (file === undefined ? inputs?.() : readJson(file));
  if (task === undefined) return input;
  if (input === undefined || isJsonObject(input)) return { ...input, task };
  throw new Failure('invalid_input', '--task can be added only to an input that is an object.');
}
