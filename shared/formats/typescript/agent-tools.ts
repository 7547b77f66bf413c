// The `tools` that agents and goals are given.
import type { Node } from '@babel/types';
import { canonicalJson } from '../../json';
import { connectionToolFault } from '../naming';
import type { TypeScriptProgram } from './definition';
import { PROGRAM_LIBRARY } from './exports';
import type { Reading } from './reading';
import { docOfFunction, signatureOf } from './signature';
import { inOneLine, paragraphsOf } from './syntax/comments';
import { type FunctionNode, isAssertion, isFunction, nameIn } from './syntax/nodes';
import { closest } from './syntax/walk';
import { optionOf, type Use } from './uses';

export interface AgentTools {
  /** Those given as text, list by list. */
  lists: string[][];
  functions: TypeScriptProgram['tools'];
  /** Whether some agent may get any tool: it has the default ones, or a list that only a run can tell. */
  unlimited: boolean;
}

/** What the strictest providers accept. */
const TOOL_NAME = /^[\w-]{1,64}$/;

export function agentToolsOf(reading: Reading, uses: Use[]): AgentTools {
  const { project, meanings, constants } = reading;
  const lists: string[][] = [];
  const functions = new Map<string, AgentTools['functions'][string]>();
  let unlimited = false;

  function take(item: Node | undefined): string[] {
    const text = constants.of(item);
    if (item && typeof text === 'string') {
      const fault = connectionToolFault(text);
      if (fault) project.report(item, 'invalid_connection', fault);
      unlimited ||= text === 'all';
      return [text];
    }
    const node = item && meanings.nodeOf(item);
    if (item && node && isFunction(node)) describe(item, node);
    else unlimited ||= !item || !isFromLibrary(reading, node?.type === 'CallExpression' ? node.callee : item);
    return [];
  }

  function describe(item: Node, node: FunctionNode): void {
    const name = functionName(reading, node);
    if (name === undefined || !TOOL_NAME.test(name)) {
      const message =
        'A model calls a tool by its name. Give this function one, of up to 64 English letters, digits and "_".';
      project.report(item, 'invalid_tool', message);
      return;
    }
    const signature = signatureOf(reading, node, 'tool');
    if (!signature) return;
    const description = paragraphsOf(docOfFunction(reading, node)?.text ?? '')
      .map(inOneLine)
      .join('\n\n');
    const { schema: parameters, ...how } = signature;
    const [tool, namesake] = [{ description, parameters, ...how }, functions.get(name)];
    if (namesake && canonicalJson(namesake) !== canonicalJson(tool)) {
      project.report(item, 'invalid_tool', `Another function named ${name} is a tool too. Rename one of them.`);
    } else if (!description) {
      project.report(
        node,
        'undescribed_tool',
        `Nothing tells the model what ${name} does. Give it a doc comment.`,
        'warning',
      );
    }
    functions.set(name, tool);
  }

  for (const use of uses.filter(({ name, how }) => (name === 'agent' || name === 'goal') && how !== 'named')) {
    const option = optionOf(reading, use, 'tools');
    const items = option.kind === 'node' ? itemsOf(reading, option.node) : [undefined];
    if (use.how === 'with its module') {
      const message =
        'The whole library is handed on here, so the program asks for every ability. Import the functions that it needs by name.';
      project.report(use.node, 'dynamic_library', message, 'warning');
    } else if (option.kind !== 'absent' && items.includes(undefined)) {
      const remedy = 'Write them in a list, as in tools: [readText, lookUp].';
      const message = `These tools cannot be read, so the program asks for every ability, and none of them may be its own function. ${remedy}`;
      project.report(use.node, 'dynamic_tools', message, 'warning');
    }
    lists.push(items.flatMap(take));
  }
  return { lists, functions: Object.fromEntries(functions), unlimited };
}

/** All that a list may hold, whichever way its conditions go. Undefined stands for what cannot be read. */
function itemsOf(reading: Reading, list: Node, seen = new Set<Node>()): (Node | undefined)[] {
  return reading.meanings.branchesOf(list).flatMap((branch) => {
    const node = reading.meanings.nodeOf(branch);
    if (node?.type === 'StringLiteral') return [branch];
    if (node?.type !== 'ArrayExpression') return [undefined];
    if (seen.has(node)) return [];
    seen.add(node);
    return node.elements.flatMap((item) => {
      if (!item) return [];
      return item.type === 'SpreadElement' ? itemsOf(reading, item.argument, seen) : reading.meanings.branchesOf(item);
    });
  });
}

function isFromLibrary({ meanings }: Reading, node: Node): boolean {
  const meaning = meanings.of(node);
  return meaning.kind === 'external' && meaning.specifier === PROGRAM_LIBRARY;
}

/** What its `name` will be when the program runs. */
function functionName({ project, meanings }: Reading, node: FunctionNode): string | undefined {
  if ('id' in node && node.id) return node.id.name;
  if (node.type === 'ObjectMethod') return meanings.keyOf(node.key, node.computed);
  const holder = closest(project.placeOf(node).visit.parent, (outer) => !isAssertion(outer.node))?.node;
  if (holder?.type === 'ObjectProperty') return meanings.keyOf(holder.key, holder.computed);
  return holder?.type === 'VariableDeclarator' ? nameIn(holder.id) : undefined;
}
