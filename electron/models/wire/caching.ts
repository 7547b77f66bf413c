// Other models cache a prompt's beginning by themselves. Claude does so only up to a breakpoint, and then charges a
// quarter more for what it writes to the cache and a tenth for what it reads.
import { disguiseText, revealText } from '../../base/exact-numbers';

type Content = string | object[];

/** What Anthropic's format and chat completions, which OpenRouter speaks, have in common. */
type Body = { model: string; system?: Content; tools?: unknown[]; messages: { role: string; content?: Content }[] };

/** A `fetch` that gives breakpoints to the requests for Claude that a later one is likely to build on. */
export function cachingPrompts(send: typeof fetch, isClaude: (model: string) => boolean): typeof fetch {
  return (url, init) => {
    if (typeof init?.body !== 'string') return send(url, init);
    const body: Body = JSON.parse(disguiseText(init.body));
    if (!isClaude(body.model) || !goesOn(body)) return send(url, init);
    return send(url, { ...init, body: revealText(JSON.stringify(withBreakpoints(body))) });
  };
}

/** A loop of tools does, and so does a conversation. A single question does not, nor the one repair of its answer. */
const goesOn = ({ tools, messages }: Body): boolean =>
  Boolean(tools?.length) || messages.filter(({ role }) => role === 'assistant').length > 1;

/** Three of the four that a request may have. */
function withBreakpoints({ system, messages, ...rest }: Body): Body {
  const roles = messages.map(({ role }) => role);
  const places = [
    // The tools and the instructions, which other conversations share.
    roles.lastIndexOf('system'),
    // Where the last request ended. The cache is searched only 20 blocks back, and one round can add more.
    roles.lastIndexOf('assistant') - 1,
    roles.length - 1,
  ];
  return {
    ...rest,
    system: marked(system),
    messages: messages.map((message, index) =>
      places.includes(index) ? { ...message, content: marked(message.content) } : message,
    ),
  };
}

/** An empty text cannot be a breakpoint. */
function marked(content: Content | undefined): Content | undefined {
  if (!content?.length) return content;
  const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
  return [...blocks.slice(0, -1), { ...blocks.at(-1), cache_control: { type: 'ephemeral' } }];
}
