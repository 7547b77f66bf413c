// The files of one program as syntax trees, and what has been found wrong with them.
import type { Node, Statement } from '@babel/types';
import { inMiB, LIMITS } from '../../limits';
import { decodeText } from '../../text';
import type { Diagnostic, ProgramSource } from '../format';
import { type Purpose, resolveImport } from './modules';
import { isScript, parseScript, type SyntaxFault, TOO_DEEP } from './syntax/parse';
import { type Scopes, scopesOf } from './syntax/scopes';
import { type Visit, walk } from './syntax/walk';

export interface Module extends Scopes {
  file: string;
  text: string;
  faults: SyntaxFault[];
  /** It was not parsed, so it has no statements and may export anything. */
  isBroken: boolean;
  statements: Statement[];
  visits: Visit[];
}

/** Finding what a name means takes a step for each level around it. */
const MOST_DEPTH = 2_000;

/** A larger JSON file is data, and nothing in it is read as a constant. */
const MOST_JSON_BYTES = 64 * 1024;

/** Steps of work that any program may cause, and more for each node of its trees. */
const FREE_STEPS = 500_000;
const STEPS_PER_NODE = 10;

/** A few lines can describe more work than any machine could do. */
export class TooInvolved extends Error {}

/** Programs share files, so the trees of the last one that had several are kept. No more are, since they are large. */
let latest: ReadonlyMap<string, Module> = new Map();

function parseModule(file: string, text: string): Module {
  const { program, faults } = parseScript(file, text);
  // What the parser makes of faulty code has holes, and would only give more complaints.
  const visits = program && faults.length === 0 ? walk(program) : [];
  if (visits.some(({ depth }) => depth > MOST_DEPTH)) faults.push({ line: 1, column: 1, message: TOO_DEEP });
  if (!program || faults.length > 0) return brokenModule(file, text, faults);
  return { file, text, faults, isBroken: false, statements: program.body, visits, ...scopesOf(visits) };
}

function brokenModule(file: string, text = '', faults: SyntaxFault[] = []): Module {
  return { file, text, faults, isBroken: true, statements: [], visits: [], ...scopesOf([]) };
}

export class Project {
  readonly source: ProgramSource;
  readonly diagnostics: Diagnostic[] = [];
  private readonly modules = new Map<string, Module>();
  private readonly earlier = latest;
  private readonly places = new Map<Node, { module: Module; visit: Visit }>();
  private stepsLeft = FREE_STEPS;

  constructor(source: ProgramSource) {
    this.source = source;
  }

  /** Parses a file when it is first asked for. */
  module(file: string): Module {
    const module = this.modules.get(file) ?? this.parse(file);
    this.modules.set(file, module);
    if (this.modules.size > 1) latest = this.modules;
    return module;
  }

  /** Whatever may be done many times for one node counts its work here. Steps, unlike time, are the same everywhere. */
  spend(steps: number): void {
    this.stepsLeft -= steps;
    if (this.stepsLeft >= 0) return;
    throw new TooInvolved('The types and constants take too much work to read. Simplify the largest of them.');
  }

  /** The file that an import at `from` means, when it is one of the program's own. */
  resolve(from: Node, specifier: string, purpose: Purpose): string | undefined {
    return resolveImport(this.source, this.placeOf(from).module.file, specifier, purpose);
  }

  placeOf(node: Node): { module: Module; visit: Visit } {
    const place = this.places.get(node);
    if (!place) throw new Error(`This ${node.type} is in none of the program's files.`);
    return place;
  }

  parentOf(node: Node | undefined): Node | undefined {
    return node && this.placeOf(node).visit.parent?.node;
  }

  /** As it is written, cut short for a message. */
  quote(node: Node): string {
    const text = this.placeOf(node)
      .module.text.slice(node.start ?? 0, node.end ?? 0)
      .replace(/\s+/g, ' ');
    return text.length > 60 ? `${text.slice(0, 60).toWellFormed()}…` : text;
  }

  report(at: Node, code: string, message: string, severity: Diagnostic['severity'] = 'error'): void {
    const { line = 1, column = 0 } = at.loc?.start ?? {};
    const { file } = this.placeOf(at).module;
    this.diagnostics.push({ severity, file, line, column: column + 1, code, message: message.trim() });
  }

  /** For a fault of a whole file. */
  reportFile(file: string, code: string, message: string): undefined {
    this.diagnostics.push({ severity: 'error', file, line: 1, column: 1, code, message });
  }

  private parse(file: string): Module {
    const text = this.read(file);
    if (text === undefined) return brokenModule(file);
    const known = this.earlier.get(file);
    const module = known?.text === text && !known.isBroken ? known : parseModule(file, text);
    for (const fault of module.faults)
      this.diagnostics.push({ severity: 'error', file, code: 'syntax_error', ...fault });
    for (const visit of module.visits) this.places.set(visit.node, { module, visit });
    this.stepsLeft += module.visits.length * STEPS_PER_NODE;
    return module;
  }

  private read(file: string): string | undefined {
    const bytes = this.source.files.get(file) ?? new Uint8Array();
    if (isScript(file) && bytes.length > LIMITS.definitionBytes) {
      return this.reportFile(
        file,
        'too_large',
        `The file is over the limit of ${inMiB(LIMITS.definitionBytes)}. Split it.`,
      );
    }
    try {
      const text = decodeText(bytes);
      if (isScript(file)) return text;
      JSON.parse(text);
      // To its importer, a JSON file is a module with a default export.
      return bytes.length > MOST_JSON_BYTES ? undefined : `export default ${text}`;
    } catch (error) {
      return error instanceof SyntaxError
        ? this.reportFile(file, 'syntax_error', `The file is not JSON. ${error.message}.`)
        : this.reportFile(file, 'encoding', 'The file is not UTF-8 text. Save it as UTF-8.');
    }
  }
}
