import ts from 'typescript';
import type { CallHelp, Explanation, Span } from '#shared/contract/language';
import type { Cursor, Project } from './project';

type Documented = Pick<ts.QuickInfo, 'displayParts' | 'documentation' | 'tags'>;

const textOf = ts.displayPartsToString;

export const spanOf = ({ start, length }: ts.TextSpan): Span => ({ from: start, to: start + length });

export function explanationOf({ displayParts, documentation, tags = [] }: Documented): Explanation {
  // An imported name is shown as what it stands for.
  const signature = textOf(displayParts).replace(/^\(alias\) |\n(import|export) \S+$/g, '');
  const notes = tags.map(({ name, text }) =>
    name === 'example' ? `~~~ts\n${textOf(text)}\n~~~` : `*@${name}* ${textOf(text)}`,
  );
  return { signature, docs: [textOf(documentation), ...notes].filter(Boolean).join('\n\n') };
}

export function hover({ service, nameOf }: Project, { file, offset }: Cursor): (Explanation & Span) | null {
  const info = service.getQuickInfoAtPosition(nameOf(file), offset);
  return info?.displayParts?.length ? { ...explanationOf(info), ...spanOf(info.textSpan) } : null;
}

export function callHelp({ service, nameOf }: Project, { file, offset }: Cursor): CallHelp | null {
  const help = service.getSignatureHelpItems(nameOf(file), offset, undefined);
  const call = help?.items[help.selectedItemIndex];
  if (!help || !call) return null;
  const index = call.isVariadic ? Math.min(help.argumentIndex, call.parameters.length - 1) : help.argumentIndex;
  let signature = textOf(call.prefixDisplayParts);
  let parameter: Span | undefined;
  for (const [position, { displayParts }] of call.parameters.entries()) {
    if (position > 0) signature += textOf(call.separatorDisplayParts);
    const from = signature.length;
    signature += textOf(displayParts);
    if (position === index) parameter = { from, to: signature.length };
  }
  const docs = textOf(call.parameters[index]?.documentation);
  return { signature: signature + textOf(call.suffixDisplayParts), docs, parameter };
}
