import ts from 'typescript';

/** A member that is not there, a member too many, or arguments that a constructor does not take. */
const ABOUT_MEMBERS = new Set([2339, 2353, 2551, 2554, 2561]);

/** What extends something of a package has members that are not known here, so it cannot be said to lack one. */
export function isAboutUnknownBase(checker: ts.TypeChecker, { file, code, start = 0 }: ts.Diagnostic): boolean {
  if (!file || !ABOUT_MEMBERS.has(code)) return false;
  const owner = ts.findAncestor(nodeAt(file, start), (node) => node.getStart() < start && !!ownerIn(checker, node));
  const type = owner && ownerIn(checker, owner);
  if (!type) return false;
  // The set grows as it is walked.
  const bases = new Set(basesOf(checker, checker.getApparentType(checker.getNonNullableType(type))));
  for (const base of bases) {
    if (base.flags & ts.TypeFlags.Any) return true;
    for (const next of basesOf(checker, base)) bases.add(next);
  }
  return false;
}

function nodeAt(node: ts.Node, offset: number): ts.Node {
  const child = ts.forEachChild(node, (each) => (each.pos <= offset && offset < each.end ? each : undefined));
  return child ? nodeAt(child, offset) : node;
}

/** The type whose members a node uses. */
function ownerIn(checker: ts.TypeChecker, node: ts.Node): ts.Type | undefined {
  if (ts.isPropertyAccessExpression(node)) return checker.getTypeAtLocation(node.expression);
  if (ts.isObjectLiteralExpression(node)) return checker.getContextualType(node);
  return ts.isObjectBindingPattern(node) || ts.isNewExpression(node) ? checker.getTypeAtLocation(node) : undefined;
}

function basesOf(checker: ts.TypeChecker, type: ts.Type): ts.Type[] {
  return (type.getSymbol()?.declarations ?? [])
    .flatMap((node) => (ts.isClassLike(node) || ts.isInterfaceDeclaration(node) ? (node.heritageClauses ?? []) : []))
    .filter(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)
    .flatMap(({ types }) => types.map((base) => checker.getTypeAtLocation(base)));
}
