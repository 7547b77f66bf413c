import TurndownService from 'turndown';

export interface Rendering {
  /** Relative links are made absolute against it, unless the page has a `<base>`. */
  base: URL;
  plain: boolean;
  links: boolean;
}

/** Turndown's nodes are a DOM, whose types the host does not load. */
type Element = {
  getAttribute(name: string): string | null;
  nodeName: string;
  previousElementSibling: unknown;
};

export function renderHtml(html: string, { base: address, plain, links }: Rendering): string {
  let base = address;
  const service = new TurndownService({ headingStyle: 'atx', codeBlockStyle: 'fenced', bulletListMarker: '-' });
  service.remove(['script', 'style', 'noscript', 'template', 'iframe', 'title']);
  const rule = (tags: string[], replacement: (content: string, node: Element) => string): void => {
    service.addRule(tags.join(), { filter: (node) => tags.includes(node.nodeName.toLowerCase()), replacement });
  };
  const linked = (text: string, target: string | null, mark = ''): string => {
    const url = links && !plain && target && URL.canParse(target, base.href) ? new URL(target, base) : undefined;
    return text && url && /^(https?|mailto):$/.test(url.protocol) ? `${mark}[${text}](<${url}>)` : text;
  };

  rule(['base'], (_, node) => {
    base = URL.parse(node.getAttribute('href') ?? '', base.href) ?? base;
    return '';
  });
  rule(['a'], (content, node) => linked(content.trim(), node.getAttribute('href')));
  rule(['img'], (_, node) => linked(node.getAttribute('alt') ?? '', node.getAttribute('src'), '!'));
  rule(['td', 'th'], (content, node) => `${node.previousElementSibling ? ' | ' : ''}${content.trim()}`);
  rule(['tr'], (content) => `\n${content}\n`);
  if (plain) {
    service.escape = (text) => text;
    rule(['b', 'strong', 'i', 'em', 'code'], (content) => content);
    rule(['h1', 'h2', 'h3', 'h4', 'h5', 'h6', 'pre', 'blockquote'], (content) => `\n\n${content}\n\n`);
  }
  return service.turndown(html);
}
