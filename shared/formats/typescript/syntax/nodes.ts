import type { Function as FunctionNode, Node } from '@babel/types';

export type { FunctionNode };

const FUNCTIONS = /^(Function(Declaration|Expression)|ArrowFunctionExpression|(Object|Class|ClassPrivate)Method)$/;

export const isFunction = (node: Node): node is FunctionNode => FUNCTIONS.test(node.type);

/** What stands around an expression only for the type checker. */
export const isAssertion = (node: Node): node is Node & { expression: Node } =>
  /^TS(As|Satisfies|NonNull|Instantiation)Expression$|^TSTypeAssertion$/.test(node.type);

export function withoutAssertions(node: Node): Node {
  return isAssertion(node) ? withoutAssertions(node.expression) : node;
}

/** The name that an identifier or a literal gives to a member or an export. */
export function nameIn(node: Node | null | undefined): string | undefined {
  if (node?.type === 'Identifier') return node.name;
  return node?.type === 'StringLiteral' || node?.type === 'NumericLiteral' ? String(node.value) : undefined;
}

/** What stands after the colon. */
export function annotationOf(node: Node | undefined): Node | undefined {
  const annotation = node && 'typeAnnotation' in node ? node.typeAnnotation : undefined;
  return annotation?.type === 'TSTypeAnnotation' ? annotation.typeAnnotation : undefined;
}

/** The names that a pattern binds. */
export function identifiersIn(pattern: Node | null | undefined): (Node & { name: string })[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern];
    case 'ObjectPattern':
      return pattern.properties.flatMap(identifiersIn);
    case 'ArrayPattern':
      return pattern.elements.flatMap(identifiersIn);
    case 'ObjectProperty':
      return identifiersIn(pattern.value);
    case 'AssignmentPattern':
      return identifiersIn(pattern.left);
    case 'RestElement':
      return identifiersIn(pattern.argument);
    case 'TSParameterProperty':
      return identifiersIn(pattern.parameter);
    default:
      return [];
  }
}
