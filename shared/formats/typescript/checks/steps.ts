// A resume passes over a finished step, and so over whatever it changed outside itself. No test of the program shows that.
import type { Node } from '@babel/types';
import { isGlobal } from '../meanings';
import type { Module } from '../project';
import type { Reading } from '../reading';
import { identifiersIn, isFunction, nameIn, withoutAssertions } from '../syntax/nodes';
import { targetOf } from '../syntax/scopes';
import { closest, type Visit, walk } from '../syntax/walk';
import type { Use } from '../uses';

const CHANGING_METHODS = /^(push|pop|shift|unshift|splice|sort|reverse|fill|set|add|delete|clear)$/;

/** `origin` is the declaration of the variable, or the expression that makes the collection. */
type Change = { target: Node; origin: Node };

/** `uses` are those of `repertoire/program`. */
export function checkSteps(reading: Reading, modules: Module[], uses: Use[]): void {
  const { project, meanings } = reading;
  const given = uses.flatMap(({ name, args: [, body] }) => (name === 'step' && body && meanings.nodeOf(body)) || []);
  const bodies = new Set<Node>(given.filter(isFunction));
  if (bodies.size === 0) return;
  const inSteps = codeRunBy(reading, modules, bodies);

  function isOwn(origin: Node, changer: Visit): boolean {
    const body = closest(changer, ({ node }) => bodies.has(node));
    if (!body) return inSteps.has(origin);
    return closest(project.placeOf(origin).visit, ({ node }) => node === body.node) !== undefined;
  }

  for (const node of inSteps) {
    for (const { target, origin } of changesBy(reading, node)) {
      if (isOwn(origin, project.placeOf(node).visit)) continue;
      const fault = `A step changes ${project.quote(target)}, which lies outside it.`;
      const remedy = 'A resumed run skips the step, and loses the change. Return the value from the step instead.';
      project.report(target, 'step_changes_outside', `${fault} ${remedy}`, 'warning');
    }
  }
}

/** Every node of these functions, and of the functions that they name. */
function codeRunBy({ meanings }: Reading, modules: Module[], bodies: Set<Node>): Set<Node> {
  const names = new Set<Node>(
    modules.flatMap(({ references }) => references.flatMap(({ node, isValue }) => (isValue ? node : []))),
  );
  const [functions, code] = [new Set(bodies), new Set<Node>()];
  for (const each of functions) {
    for (const { node } of code.has(each) ? [] : walk(each)) {
      code.add(node);
      const named = names.has(node) ? meanings.nodeOf(node) : undefined;
      if (named && isFunction(named)) functions.add(named);
    }
  }
  return code;
}

function changesBy(reading: Reading, node: Node): Change[] {
  if (node.type === 'CallExpression' && node.callee.type === 'MemberExpression') {
    const { object: target, property } = node.callee;
    const origin = CHANGING_METHODS.test(nameIn(property) ?? '') ? reading.meanings.nodeOf(target) : undefined;
    return origin && isCollection(reading, origin) ? [{ target, origin }] : [];
  }
  const assigned = targetOf(node);
  if (!assigned) return [];
  const { module, visit } = reading.project.placeOf(node);
  return identifiersIn(ownerOf(assigned)).flatMap((target) =>
    module.lookUp(target.name, visit, 'value').map((origin) => ({ target, origin })),
  );
}

/** The `a` of `a.b[c]`. */
const ownerOf = (node: Node): Node =>
  node.type === 'MemberExpression' ? ownerOf(withoutAssertions(node.object)) : node;

/** On anything else, a method such as `delete` may well be a request. */
function isCollection({ meanings }: Reading, node: Node): boolean {
  if (node.type !== 'NewExpression') return node.type === 'ArrayExpression';
  return ['Array', 'Map', 'Set'].some((name) => isGlobal(meanings.of(node.callee), name));
}
