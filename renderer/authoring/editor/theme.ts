import { EditorView } from '@codemirror/view';

const color = (name: string): string => `var(--color-${name})`;
const tint = (name: string, percent: number): string => `color-mix(in srgb, ${color(name)} ${percent}%, transparent)`;

/** CodeMirror's own marks for the kinds of completion are symbols that many systems have no font for. */
const KIND_LETTERS = {
  class: 'C',
  constant: 'v',
  enum: 'E',
  function: 'f',
  interface: 'T',
  keyword: 'k',
  method: 'f',
  namespace: 'N',
  property: 'p',
  text: 's',
  type: 'T',
  variable: 'v',
};

/** The app's tokens are light and dark pairs, so one theme serves both. */
export const theme = EditorView.theme({
  '&': { height: '100%', fontSize: '12.5px' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--font-mono)', fontVariantLigatures: 'none', lineHeight: '20px' },
  '.cm-content': { padding: '8px 0' },
  '.cm-cursor, .cm-dropCursor': { borderLeftColor: color('fg') },
  '.cm-gutters': { background: color('surface'), color: color('faint'), border: 'none' },
  '.cm-activeLine, .cm-activeLineGutter': { background: 'transparent' },
  '&.cm-focused .cm-activeLine': { background: color('hover') },
  '&.cm-focused .cm-activeLineGutter': { color: color('fg') },
  '.cm-foldGutter span': { opacity: 0 },
  '.cm-gutters:hover .cm-foldGutter span': { opacity: 1 },
  '.cm-foldPlaceholder': { background: color('active'), border: 'none', color: color('muted') },
  '.cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground': {
    background: tint('accent', 24),
  },
  '.cm-selectionMatch, &.cm-focused .cm-matchingBracket': { background: color('active') },
  '.cm-searchMatch': { background: tint('warning', 20) },
  '.cm-lint-marker': { content: 'normal', width: '7px', height: '7px', margin: '4px', borderRadius: '50%' },
  '.cm-lint-marker-error': { background: color('danger') },
  '.cm-lint-marker-warning': { background: color('warning') },
  '.cm-diagnostic': { maxWidth: '480px', padding: '6px 10px', fontFamily: 'var(--font-sans)' },
  '.cm-diagnostic-error': { borderLeft: `3px solid ${color('danger')}` },
  '.cm-diagnostic-warning': { borderLeft: `3px solid ${color('warning')}` },
  '.cm-tooltip': {
    background: color('raised'),
    border: `1px solid ${color('line-strong')}`,
    borderRadius: '6px',
    boxShadow: 'var(--shadow-overlay)',
  },
  '.cm-tooltip-hover, .cm-tooltip-lint': { overflow: 'hidden' },
  '.cm-tooltip-section:not(:first-child)': { borderTop: `1px solid ${color('line')}` },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { fontFamily: 'var(--font-mono)', maxHeight: '228px', padding: '4px' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': {
    display: 'flex',
    borderRadius: '4px',
    lineHeight: '22px',
    padding: '0 6px',
  },
  '.cm-completionIcon': { color: color('faint'), opacity: 1, paddingRight: '10px' },
  ...Object.fromEntries(
    Object.entries(KIND_LETTERS).map(([kind, letter]) => [
      `.cm-completionIcon-${kind}:after`,
      { content: `'${letter}'` },
    ]),
  ),
  '.cm-completionMatchedText': { color: color('accent-fg'), fontWeight: 600, textDecoration: 'none' },
  '.cm-completionDetail': { color: color('muted'), fontStyle: 'normal', marginLeft: 'auto', paddingLeft: '24px' },
  '.cm-tooltip.cm-completionInfo': { margin: '-1px 4px', padding: 0, whiteSpace: 'normal' },
  '.cm-tooltip-autocomplete ul li[aria-selected]': { background: color('active'), color: color('fg') },
  '.cm-panels': { background: color('sunken'), color: color('fg'), zIndex: 10 },
  '.cm-panels-bottom': { borderTop: `1px solid ${color('line')}` },
  '.cm-textfield, .cm-button': {
    background: color('surface'),
    border: `1px solid ${color('line-strong')}`,
    borderRadius: '4px',
    fontSize: '12px',
  },
});
