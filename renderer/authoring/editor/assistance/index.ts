import { typescriptLanguage } from '@codemirror/lang-javascript';
import type { Extension } from '@codemirror/state';
import { hoverTooltip } from '@codemirror/view';
import { client } from '../../../api/client';
import type { FileAddress } from '../edits';
import { callHelp } from './call-help';
import { completionSource } from './completion';
import { cursorIn, orNothing } from './cursor';
import { explanationView } from './ExplanationView';

/** Completion, hover and help with a call's arguments, from the host's language service. */
export function assistance(address: FileAddress): Extension {
  const hover = hoverTooltip(
    async ({ state }, offset) => {
      const found = await orNothing(client.language.hover(cursorIn(address, state, offset)));
      return found && { pos: found.from, end: found.to, above: true, create: () => explanationView(found) };
    },
    { hideOnChange: true },
  );
  return [typescriptLanguage.data.of({ autocomplete: completionSource(address) }), hover, callHelp(address)];
}
