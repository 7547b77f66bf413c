/** Sets text apart in a prompt. The text cannot close its own tag, and so cannot pass for what surrounds it. */
export const fence = (tag: string, text: string): string =>
  `<${tag}>\n${text.replace(new RegExp(`<(?=\\s*/\\s*${tag})`, 'gi'), '&lt;')}\n</${tag}>`;
