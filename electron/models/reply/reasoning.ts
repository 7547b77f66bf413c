// A server that does not parse its model's reasoning leaves it at the start of the reply, between the model's marks.

export type Said = { text: string; reasoning: string };

export interface Circumstances {
  /** Whether the model ended the reply itself. Otherwise more is coming, or it was cut off. */
  whole: boolean;
  /** The marks that the prompt names, from `marksIn`. A reply may then be speaking of them, or using them as told. */
  named?: string[];
}

/** An `ordinary` tag is also one that prompts ask for, as a part of the answer. */
type Marks = { open: string; close: string; ordinary?: boolean };

const MARKS: Marks[] = [
  { open: '<think>', close: '</think>' },
  { open: '<thinking>', close: '</thinking>', ordinary: true },
  { open: '<thought>', close: '</thought>', ordinary: true },
  { open: '<reasoning>', close: '</reasoning>', ordinary: true },
  { open: '<seed:think>', close: '</seed:think>' },
  { open: '[THINK]', close: '[/THINK]' },
  { open: '◁think▷', close: '◁/think▷' },
  { open: '<|channel>thought', close: '<channel|>' },
];

/** How gpt-oss begins a message in its harmony format, and how one reads once a server has dropped those tokens. */
const HARMONY_OPENINGS = ['<|channel|>', '<|start|>assistant'];
const HARMONY_MESSAGE = /<\|channel\|>(\w+).{0,200}?<\|message\|>(.*?)(?:<\|(?:end|return|call)\|>|$)/gs;
const BARE_HARMONY = /^analysis(\S.*?)assistantfinal(.*)$/s;

/** How far back the line before a mark is read. */
const LINE_CHARACTERS = 1000;
/** A model that is stuck in a loop can write thousands, and the reply is read again as each arrives. */
const MOST_MARKS = 30;

export const marksIn = (prompt: string): string[] =>
  MARKS.filter(({ open, close }) => prompt.includes(open) || prompt.includes(close)).map(({ open }) => open);

export const joinReasoning = (...parts: string[]): string =>
  parts
    .map((part) => part.trim())
    .filter(Boolean)
    .join('\n\n');

/** Parts a reply, or as much of one as has come, into reasoning and answer. One without reasoning is left as it is. */
export function splitReasoning(reply: string, { whole, named = [] }: Circumstances): Said {
  const marks = MARKS.filter(({ open, ordinary }) => !(ordinary && named.includes(open)));
  const harmony = splitHarmony(reply.trimStart());
  if (harmony) return harmony;
  if (whole && isClosedJson(reply)) return { text: reply, reasoning: '' };

  const thoughts: string[] = [];
  let text = reply;
  let block = leadingBlock(text, marks, whole, named) ?? blockOpenedByTemplate(text, marks, named);
  while (block && thoughts.length < MOST_MARKS) {
    thoughts.push(block.reasoning);
    text = block.text.trimStart();
    block = leadingBlock(text, marks, whole, named);
  }
  const start = text.trimStart();
  const mayBecomeMark = [...marks.map(({ open }) => open), ...HARMONY_OPENINGS].some((open) => open.startsWith(start));
  return { text: !whole && mayBecomeMark ? '' : text, reasoning: joinReasoning(...thoughts) };
}

/** What is left of an answer without the reasoning that stayed in it because the prompt names its marks. */
export function conclusionOf(answer: string): string | undefined {
  const { text } = splitReasoning(answer, { whole: true });
  return text === answer ? undefined : text;
}

/** Whether the text is one JSON object or array, to its closing bracket. */
export function isClosedJson(text: string): boolean {
  try {
    return /[\]}]$/.test(text.trimEnd()) && Boolean(JSON.parse(text));
  } catch {
    return false;
  }
}

function splitHarmony(reply: string): Said | undefined {
  const [, thought, answer] = BARE_HARMONY.exec(reply) ?? [];
  if (thought !== undefined && answer !== undefined) return { text: answer.trimStart(), reasoning: thought.trim() };
  if (!HARMONY_OPENINGS.some((open) => reply.startsWith(open) && reply[open.length] !== ' ')) return undefined;
  const messages = [...reply.matchAll(HARMONY_MESSAGE)];
  const on = (final: boolean): string[] =>
    messages.flatMap(([, channel, said = '']) => ((channel === 'final') === final ? [said] : []));
  return { text: on(true).join(''), reasoning: joinReasoning(...on(false)) };
}

function leadingBlock(reply: string, marks: Marks[], whole: boolean, named: string[]): Said | undefined {
  const start = reply.trimStart();
  const mark = marks.find(({ open }) => start.startsWith(open));
  if (!mark) return undefined;
  const rest = start.slice(mark.open.length);
  const closings = closingsIn(rest, mark).filter((closing) => !isBetween('`', closing));
  const closing = closings.find((found) => !isSpokenOf(found, mark)) ?? closings[0];
  // As in "<think> is a tag".
  const beginsSentence = /^ \p{Ll}/u.test(rest) && (named.includes(mark.open) || (whole && !closing));
  if (beginsSentence) return undefined;
  return closing ? cutAt(rest, closing, mark) : { text: '', reasoning: rest };
}

/** Some chat templates write the opening mark themselves, so the reply holds only the closing one. */
function blockOpenedByTemplate(reply: string, marks: Marks[], named: string[]): Said | undefined {
  for (const mark of marks) {
    const standsAlone = ({ before, after }: Closing): boolean => !(before + after).trim();
    const closing = closingsIn(reply, mark).find((found) =>
      named.includes(mark.open) ? standsAlone(found) : !isSpokenOf(found, mark),
    );
    if (!closing) continue;
    const said = cutAt(reply, closing, mark);
    const isFenced = said.reasoning.split('```').length % 2 === 0 && said.text.includes('```');
    const isPaired = said.reasoning.split('\n').some((line) => line.trimStart().startsWith(mark.open.slice(0, -1)));
    if (!isFenced && !isPaired) return said;
  }
  return undefined;
}

/** A closing mark, and what stands on its line to either side. */
type Closing = { index: number; before: string; after: string };

function closingsIn(text: string, { close }: Marks): Closing[] {
  const closings: Closing[] = [];
  for (
    let index = text.indexOf(close);
    index >= 0 && closings.length < MOST_MARKS;
    index = text.indexOf(close, index + 1)
  ) {
    const end = index + close.length;
    const before = text.slice(Math.max(0, index - LINE_CHARACTERS), index);
    const [after = ''] = text.slice(end, end + LINE_CHARACTERS).split('\n', 1);
    closings.push({ index, before: before.slice(before.lastIndexOf('\n') + 1), after });
  }
  return closings;
}

const cutAt = (text: string, { index }: Closing, { close }: Marks): Said => ({
  reasoning: text.slice(0, index),
  text: text.slice(index + close.length),
});

const isBetween = (quote: string, { before, after }: Closing): boolean =>
  before.split(quote).length % 2 === 0 && after.includes(quote);

/** Whether the mark is quoted, stands as a word in a sentence, or follows its opening mark on one line. */
function isSpokenOf(closing: Closing, { open }: Marks): boolean {
  const { before, after } = closing;
  const isQuoted =
    isBetween('`', closing) || isBetween('"', closing) || (/^['’”」)*]/.test(after) && /['‘“「(*]$/.test(before));
  const isWord = /[^\s.!?。] $/.test(before) && /^($|[\s.,;:!?)])/.test(after);
  return isQuoted || isWord || before.includes(open.slice(0, -1));
}
