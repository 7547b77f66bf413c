import fc from 'fast-check';
import { analyze } from '#shared/formats/oaf/analyze';
import { KEYWORDS } from '#shared/formats/oaf/syntax/scan';
import { encodeText } from '#shared/text';

export const analyzeText = (text: string) => analyze('test.oaf', encodeText(text));

export function validWorkflow(text: string) {
  const { workflow, diagnostics } = analyzeText(text);
  if (!workflow) throw new Error(`${JSON.stringify(diagnostics)}\n${text}`);
  return workflow;
}

export interface Sketch {
  state?: string;
  /** The properties of each agent that has some. Its instructions are its name, so a mock can tell who asks. */
  agents?: Record<string, string>;
  flow: string;
  config?: string;
}

/** A workflow with an agent for every name that stands before an arrow. */
export function sketch({ state = '', agents = {}, flow, config = '' }: Sketch) {
  const properties = new Map(Object.entries(agents));
  const names = new Set([...flow.matchAll(/([\w-]+) ->/g)].map(([, name]) => name ?? ''));
  names.delete('start');
  const blocks = [...names].map((name) => `agent ${name} { instructions: "${name}" ${properties.get(name) ?? ''} }`);
  return `workflow "Sketch" {\nstate { ${state} }\n${blocks.join('\n')}\nflow { ${flow} }\nconfig { ${config} }\n}\n`;
}

export function chain(length: number) {
  const links = Array.from({ length }, (_, index) => `A${index} -> ${index + 1 < length ? `A${index + 1}` : 'end'}`);
  const agents = Object.fromEntries(links.map((_, index) => [`A${index}`, 'inputs: [n] outputs: [n]']));
  return sketch({ state: 'n: int @reducer("add")', agents, flow: `start -> A0\n${links.join('\n')}` });
}

const AWKWARD_NAMES = 'from None END START MyA my_a my-a constructor __proto__ __start__ __end__ configurable main';
const name = fc
  .oneof(fc.constantFrom(...AWKWARD_NAMES.split(' ')), fc.stringMatching(/^[A-Za-z_][\w-]{0,6}$/))
  .filter((word) => !KEYWORDS.has(word));

const AWKWARD_TEXT = ['"', '"""', "'''", '\\', '\n', '{x}', '\0', '\u2028', '\f', '\\N{', '🌍', '# coding: ascii'];
const text = fc
  .string({ unit: fc.oneof(fc.constantFrom(...AWKWARD_TEXT), fc.string({ unit: 'binary', maxLength: 1 })) })
  .map((content) => `"x${content.replace(/["\\]/g, '\\$&')}"`);

const scalar = fc.oneof(text, fc.integer().map(String), fc.constantFrom('true', 'false', '-0.5', '007'));

const { type } = fc.letrec<{ type: string }>((tie) => ({
  type: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom('string', 'int', 'float', 'bool'),
    tie('type').map((item) => `list[${item}]`),
    fc.tuple(tie('type'), tie('type')).map(([key, value]) => `map[${key}, ${value}]`),
  ),
}));

const maybe = (part: fc.Arbitrary<string>) => fc.option(part, { nil: '', freq: 2 });
const words = (...parts: (fc.Arbitrary<string> | string)[]) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(' '));

export function conditions(operands: fc.Arbitrary<string>) {
  const operand = words(fc.constantFrom('', '', 'not', 'not not'), operands);
  const operator = fc.constantFrom('or', 'and', '==', '!=', '<', '<=', '>', '>=');
  return words(
    operand,
    fc.array(words(operator, operand), { maxLength: 4 }).map((rest) => rest.join(' ')),
  );
}

/** Any valid workflow: a spine from start to end with further edges either way, in awkward names and text. */
export const validSources = fc
  .tuple(fc.uniqueArray(name, { minLength: 1, maxLength: 4 }), fc.uniqueArray(name, { minLength: 1, maxLength: 6 }))
  .chain(([variables, agents]) => {
    const reducer = fc.constantFrom('', '@required', '@reducer(add)', '@reducer("replace")');
    const bindings = fc.subarray(variables).map((names) => `[${names}]`);
    const when = maybe(words('when', conditions(fc.oneof(scalar, fc.constantFrom(...variables)))));
    const edges = agents.flatMap((source, from) =>
      [...agents, 'end'].map((target, to) => {
        const edge = words(source, '->', target, when);
        return to === from ? '' : to === from + 1 ? edge : maybe(edge);
      }),
    );
    return words(
      words('workflow', text, '{ config { max_iterations: 3 } state {'),
      ...variables.map((variable) => words(variable, ':', type, reducer, maybe(words('@default(', scalar, ')')))),
      '}',
      ...agents.map((agent) =>
        words('agent', agent, '{ instructions:', text, 'model:', text, 'inputs:', bindings, 'outputs:', bindings, '}'),
      ),
      words(`flow { start -> ${agents[0]}`, ...edges, '} }'),
    );
  });
